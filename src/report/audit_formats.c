// An audit for programs: JSON, SARIF and JUnit.
#include "report/audit.h"
#include "report/findings.h"
#include "report/formats.h"
#include "report/wording.h"
#include "store/snapshot_file.h"

static const char *none_found(void) { return MSG_IN(LANGUAGE_EN, "audit.none_found"); }

static json_t *target_to_json(const AuditedTarget *target) {
    if (target->run)
        return run_to_json(target->run);
    return json_pack("{si ss ss so}", "schema", SNAPSHOT_SCHEMA, "target", target->name, "status",
                     run_status_name(RUN_INCOMPLETE), "error", json_text(target->failure.english));
}

static void audit_json(Buf *out, Style style, const void *subject) {
    (void)style;
    const Audit *audit = subject;
    json_t *json = json_object(), *targets = json_object();
    EACH (target, audit->targets)
        json_put(targets, target->name, target_to_json(target));
    json_put_int(json, "schema", SNAPSHOT_SCHEMA);
    json_put_text(json, "label", audit->label);
    json_put_text(json, "created", audit->created);
    json_put_text(json, "machine_id", audit->machine_id);
    json_put(json, "every_agent", json_boolean(audit->has_every_agent));
    json_put_text(json, "agent_release", audit->agent_release);
    json_put_text(json, "folder", audit->project);
    json_put_text(json, "status", run_status_name(audit_status(audit)));
    json_put_text(json, "error", audit->targets.count ? NULL : none_found());
    json_put(json, "targets", targets);
    buf_add(out, json_pretty(json));
}

static int by_check(const void *left, const void *right) {
    const FindingRow *a = left, *b = right;
    return str_eq(a->id, b->id) ? strcmp(a->item, b->item) : strcmp(a->id, b->id);
}

static void add_findings(Findings *all, const AuditedTarget *target) {
    Findings own =
        target->run ? findings_of_run(target->run) : findings_of_failure(target->failure.english);
    all->problem = str_or(all->problem, own.problem);
    EACH (remark, own.remarks)
        LIST_ADD(all->remarks, str_format("%s: %s", target->name, *remark));
    EACH (row, own.rows) {
        row->item = str_format("%s: %s", target->name, row->id);
        // The targets share a check's help, so a cure stands only in each one's own notes.
        row->help =
            strings_join(STRINGS(check_text(LANGUAGE_EN, row->id, "tries"), row->about), "\n\n");
        LIST_ADD(all->rows, *row);
    }
}

// What an audit of everything would have had besides, or instead.
static Strings narrowing_of(const Audit *audit) {
    Strings options = STRINGS(audit->is_shell_only ? "routes shell" : NULL,
                              audit->agent_release ? "agent-release" : NULL);
    EACH (target, audit->targets) {
        if (!audit->has_every_agent)
            LIST_ADD(options, str_format("target %s", target->name));
        Strings own = target->run ? run_narrowing(target->run) : (Strings){0};
        EACH (option, own)
            strings_add_once(&options, *option);
    }
    strings_sort(&options);
    return options;
}

static Findings findings_of_audit(const Audit *audit) {
    Findings all = audit->targets.count ? (Findings){0} : findings_of_failure(none_found());
    all.subject = str_format("%s-audit", audit->os);
    all.created = audit->created;
    all.narrowing = narrowing_of(audit);
    LIST_ADD(all.remarks, MSG_IN(LANGUAGE_EN, "answer.title", "label", audit->label));
    EACH (target, audit->targets)
        add_findings(&all, target);
    LIST_SORT(all.rows, by_check);
    return all;
}

static void audit_sarif(Buf *out, Style style, const void *audit) {
    (void)style;
    write_sarif(out, findings_of_audit(audit));
}

static void audit_junit(Buf *out, Style style, const void *audit) {
    (void)style;
    write_junit(out, findings_of_audit(audit));
}

const Format audit_formats[] = {
    {"table", audit_page},
    {"md", audit_page},
    {"json", audit_json},
    {"sarif", audit_sarif},
    {"junit", audit_junit},
    {"html", audit_html},
    {0},
};
