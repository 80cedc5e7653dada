#include "report/findings.h"

#include "base/embedded.h"
#include "judge/unconfined.h"
#include "model/id.h"
#include "report/remarks.h"
#include "report/scan_pages.h"
#include "report/wording.h"

#define ENGLISH(...) MSG_IN(LANGUAGE_EN, __VA_ARGS__)

static const char *subject_of(const Snapshot *snapshot) {
    return repeatable(strings_join(
        STRINGS(snapshot->os, str_or(snapshot->target, "unknown"), snapshot->sandbox), "-"));
}

// A snapshot may hold a check that this version doesn't know.
static FindingRow row_for(const CheckResult *check, const char *target) {
    const char *id = check->id, *title = str_or(check_text(LANGUAGE_EN, id, "title"), id),
               *cure = result_cure(LANGUAGE_EN, check, target),
               *about = str_or(check_text(LANGUAGE_EN, id, "why"), title);
    Strings help = STRINGS(check_text(LANGUAGE_EN, id, "tries"), about,
                           cure ? ENGLISH("report.cure", "text", cure) : NULL);
    return (FindingRow){.id = id,
                        .category = check->category,
                        .severity = str_or(check->severity, "medium"),
                        .title = title,
                        .about = about,
                        .help = strings_join(help, "\n\n"),
                        .file = check->rule.file,
                        .line = check->rule.line};
}

static const char *observed_in(const CheckResult *check) {
    return check ? observed_text(LANGUAGE_EN, check) : "not measured";
}

static const char *change_sentence(const CheckChange *change) {
    return ENGLISH("findings.change", "old", observed_in(change->old), "new",
                   observed_in(change->new));
}

static FindingRow row_for_change(const Diff *diff, const CheckChange *change) {
    const CheckResult *check = change->new ? change->new : change->old;
    FindingRow row = row_for(check, diff->new->target);
    bool is_flip = change_is_flip(change->change),
         has_answer = change->new &&result_is_answer(check);
    row.standing = diff_fails_on(diff, change->change) ? STANDING_FAILED
                   : has_answer                        ? STANDING_PASSED
                                                       : STANDING_SKIPPED;
    row.mark = is_flip ? "FLIP" : str_or(change_name(change->change), "same");
    row.message = change_sentence(change);
    row.notes = STRINGS(
        change->new ? result_sentence(LANGUAGE_EN, check) : NULL, rule_sentence(LANGUAGE_EN, check),
        opened_sentence(LANGUAGE_EN, change), change_cure(LANGUAGE_EN, diff, change),
        row.standing == STANDING_FAILED && !is_flip ? ENGLISH("report.strict") : NULL);
    return row;
}

Findings findings_of_diff(const Diff *diff) {
    Findings findings = {
        subject_of(diff->new), diff->new->created,
        STRINGS(ENGLISH("diff.old", "identity", snapshot_identity(LANGUAGE_EN, diff->old)),
                ENGLISH("diff.new", "identity", snapshot_identity(LANGUAGE_EN, diff->new)))};
    strings_extend(&findings.remarks, remark_texts(diff_remarks(LANGUAGE_EN, diff)));
    findings.narrowing = STRINGS("diff"); // it passes what was open before, which a run fails
    EACH (change, diff->checks)
        LIST_ADD(findings.rows, row_for_change(diff, change));
    return findings;
}

static Standing standing_of(const Ruling *ruling) {
    if (ruling->fails)
        return ruling->verdict == VERDICT_ERROR ? STANDING_BROKEN : STANDING_FAILED;
    if (ruling->is_waived)
        return STANDING_WAIVED;
    return ruling->verdict == VERDICT_PASS ? STANDING_PASSED : STANDING_SKIPPED;
}

static FindingRow row_for_ruling(const JudgedRun *run, const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    FindingRow row = row_for(check, run->snapshot->target);
    row.standing = standing_of(ruling);
    row.mark = verdict_name(ruling->verdict);
    row.message =
        ENGLISH("findings.ruling", "expect", expect_name(ruling->expect), "observed",
                observed_text(LANGUAGE_EN, check), "detail", result_sentence(LANGUAGE_EN, check));
    row.waiver = waiver_in_brief(ruling->waiver);
    row.was_failing = ruling->was_failing;
    if (change_fails_strictly(ruling->change) ||
        (row.was_failing && ruling->verdict == VERDICT_SKIP))
        LIST_ADD(row.notes, change_sentence(&run->diff.checks.items[ruling - run->rulings.items]));
    if (ruling->fails && !verdict_is_failure(ruling->verdict))
        row.mark = str_or(change_name(ruling->change), row.mark);
    strings_extend(&row.notes, ruling_notes(LANGUAGE_EN, run, ruling));
    return row;
}

static FindingRow row_for_absence(const JudgedRun *run, const Absence *absence) {
    const CheckResult rule = {absence->id, .category = CATEGORY_RULES,
                              .severity = id_is_allow_rule(absence->id) ? "medium" : "high"};
    FindingRow row = row_for(absence->old ? absence->old : &rule, run->snapshot->target);
    row.standing = absence->fails       ? STANDING_FAILED
                   : absence->is_waived ? STANDING_WAIVED
                                        : STANDING_SKIPPED;
    row.mark = absence->old ? change_name(CHANGE_DROPPED) : "missing";
    row.message = absence_sentence(LANGUAGE_EN, absence);
    row.notes = absence_notes(LANGUAGE_EN, run, absence);
    row.waiver = waiver_in_brief(absence->waiver);
    row.was_failing = absence->was_failing && row.standing == STANDING_SKIPPED;
    if (row.was_failing && absence->old_waiver) {
        row.standing = STANDING_WAIVED;
        row.waiver = waiver_in_brief(absence->old_waiver);
    }
    return row;
}

// A reader that looks only at the rows must not see a pass.
static void add_problem(Findings *findings, const char *problem) {
    findings->problem = problem;
    LIST_ADD(findings->rows, (FindingRow){.id = "sandgauge.incomplete",
                                          .category = CATEGORY_MUST_WORK,
                                          .severity = "high",
                                          .title = ENGLISH("failure.title"),
                                          .about = ENGLISH("failure.means"),
                                          .help = ENGLISH("failure.means"),
                                          .standing = STANDING_BROKEN,
                                          .mark = verdict_name(VERDICT_ERROR),
                                          .message = problem});
}

Findings findings_of_failure(const char *cause) {
    Findings findings = {.subject = "unknown"};
    add_problem(&findings, ENGLISH("report.unfinished", "cause", cause));
    return findings;
}

Strings run_narrowing(const JudgedRun *run) {
    Strings options = {0};
    EACH (name, run->selection.only)
        LIST_ADD(options, str_format("only %s", *name));
    EACH (name, run->selection.skip)
        LIST_ADD(options, str_format("skip %s", *name));
    EACH (check, run->snapshot->checks)
        if (str_eq(check->detail.code, "offline"))
            strings_add_once(&options, "offline");
    strings_sort(&options);
    return options;
}

Findings findings_of_run(const JudgedRun *run) {
    Findings findings = {subject_of(run->snapshot), run->snapshot->created,
                         STRINGS(snapshot_identity(LANGUAGE_EN, run->snapshot))};
    strings_extend(&findings.remarks, remark_texts(run_remarks(LANGUAGE_EN, run)));
    findings.narrowing = run_narrowing(run);
    // The usual run tries only the shell, and must not close what was found on the other routes.
    STRINGS_ADD(&findings.narrowing, snapshot_has_routes(run->snapshot) ? "routes all" : NULL);
    if (run_status(run) == RUN_INCOMPLETE)
        add_problem(&findings, run_problem(LANGUAGE_EN, run));
    EACH (ruling, run->rulings)
        LIST_ADD(findings.rows, row_for_ruling(run, ruling));
    EACH (absence, run->absences)
        LIST_ADD(findings.rows, row_for_absence(run, absence));
    bool is_preset = embedded_text(str_format("examples/policies/%s.toml", run->policy->name));
    EACH (row, findings.rows)
        if (!row->file && !is_preset)
            row->file = run->policy->name;
    return findings;
}

static FindingRow row_for_category(const ScanDiff *diff, Category category) {
    const bool *measured = diff->measured[category];
    const char *side = measured[0] ? "new" : measured[1] ? "old" : "both";
    FindingRow row = {.id = str_format("scan.%s", category_name(category)),
                      .category = category,
                      .severity = "medium",
                      .title = category_title(LANGUAGE_EN, category),
                      .about = ENGLISH("findings.scan_about"),
                      .help = ENGLISH("findings.scan_help"),
                      .mark = "measured",
                      .message = ENGLISH("findings.scan_measured"),
                      .file = diff->files[1]};
    if (!measured[0] || !measured[1]) {
        bool fails = diff->is_strict && measured[0] != measured[1];
        row.standing = fails ? STANDING_FAILED : STANDING_SKIPPED;
        row.mark = scan_change_name(SCAN_UNKNOWN);
        row.message = ENGLISH(str_format("scan.diff.unmeasured.%s", side));
    }
    return row;
}

Findings findings_of_scans(const ScanDiff *diff) {
    Findings findings = {"scan", diff->reports[1]->timestamp};
    for (Category category = 0; category < (Category)SCAN_CATEGORIES; category++) {
        FindingRow row = row_for_category(diff, category);
        LIST_ADD(findings.rows, row);
        EACH (item, diff->items) {
            if (item->category != category || item->change > SCAN_UNKNOWN)
                continue;
            row.item = item->item;
            row.standing = item->change == SCAN_OPENED || diff->is_strict ? STANDING_FAILED
                           : item->change == SCAN_CLOSED                  ? STANDING_PASSED
                                                                          : STANDING_SKIPPED;
            row.mark = scan_change_name(item->change);
            row.message = ENGLISH("findings.change", "old", reach_text(LANGUAGE_EN, item->reach[0]),
                                  "new", reach_text(LANGUAGE_EN, item->reach[1]));
            LIST_ADD(findings.rows, row);
        }
    }
    return findings;
}
