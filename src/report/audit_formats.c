#include "report/audit.h"
#include "report/formats.h"
#include "store/snapshot_file.h"

static json_t *target_to_json(const AuditedTarget *target) {
    if (target->run)
        return run_to_json(target->run);
    return json_pack("{si ss ss so}", "schema", SNAPSHOT_SCHEMA, "target", target->name, "status",
                     run_status_name(RUN_INCOMPLETE), "error", json_text(target->failure.english));
}

void audit_json(Buf *out, Style style, const void *subject) {
    (void)style;
    const Audit *audit = subject;
    json_t *targets = json_object();
    EACH (target, audit->targets)
        json_put(targets, target->name, target_to_json(target));
    buf_add(out, json_pretty(json_pack("{si so so ss so}", "schema", SNAPSHOT_SCHEMA, "label",
                                       json_text(audit->label), "folder", json_text(audit->project),
                                       "status", run_status_name(audit_status(audit)), "targets",
                                       targets)));
}

static void audit_page(Buf *out, Style style, const void *subject) {
    const Audit *audit = subject;
    EACH (target, audit->targets) {
        if (target->run)
            run_page(out, style, target->run);
        else
            page_paragraph(out, style, TONE_BAD, target->failure.text);
    }
}

const Format audit_formats[] = {
    {"table", audit_page}, {"md", audit_page}, {"json", audit_json}, {0}};
