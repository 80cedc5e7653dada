#include "report/wording.h"

#include "base/text.h"
#include "judge/evidence_diff.h"
#include "model/cure_subjects.h"
#include "model/id.h"
#include "report/cure_text.h"

enum { LONGEST_REPEATED = 300 };

const char *repeatable(const char *text) { return text_shorten(text, LONGEST_REPEATED); }

static const char *own_text(Language language, const char *id, const char *part) {
    return msg_template(language, str_format("check.%s.%s", id, part));
}

static const char *like_of(Language language, const char *id) {
    if (str_starts(id, TOOL_PREFIX))
        return str_contains(id_kind(id), "read") ? "tool_read" : "tool_write";
    return str_starts(id, RULE_PREFIX)         ? "rule"
           : str_starts(id, UNCONFINED_PREFIX) ? "unconfined"
                                               : own_text(language, id_kind(id), "like");
}

static const char *text_about(Language language, const char *id, const char *part,
                              Strings subjects) {
    const char *own = id_kind(id), *like = like_of(language, id);
    if (str_starts(id, TOOL_PREFIX) && str_is_one_of(part, "title why") &&
        !own_text(language, own, part)) {
        const char *of_shell = text_about(language, id_without_tool(id), part, subjects);
        return of_shell && str_eq(part, "title")
                   ? MSG_IN(language, "routes.title", "title", of_shell)
                   : of_shell;
    }
    const char *text =
        str_or(own_text(language, own, part), like ? own_text(language, like, part) : NULL);
    const char *paths =
        subjects.count ? names_text(subjects)
                       : str_or(own_text(language, own, "paths"), str_after(strchr(id, ':'), ":"));
    return text
               ? msg_fill(text, (const char *const[]){"paths", repeatable(str_or(paths, "")), NULL})
               : NULL;
}

const char *check_text(Language language, const char *id, const char *part) {
    const CheckInfo *info = catalogue_find(id);
    return text_about(language, id, part, info ? usual_subjects(info) : (Strings){0});
}

const char *result_cure_if(Language language, const CheckResult *check, const char *target,
                           bool is_sandbox_on) {
    const CheckInfo *info = catalogue_find(check->id);
    if (!info)
        return check_text(language, check->id, "cure");
    Strings subjects = reached_subjects(info, check);
    CureDialect dialect;
    if (cure_dialect_of_target(target, &dialect) && info->cures[dialect])
        return cure_text(language, info, dialect, subjects, is_sandbox_on);
    const char *general = text_about(language, check->id, "cure", subjects);
    return general ? strings_join(STRINGS(general, cost_text(language, info->cost)), " ") : NULL;
}

const char *result_cure(Language language, const CheckResult *check, const char *target) {
    return result_cure_if(language, check, target, false);
}

const char *check_cure(Language language, const char *id, const char *target) {
    return result_cure(language, &(CheckResult){id}, target);
}

const char *result_sentence(Language language, const CheckResult *check) {
    const char *detail = detail_text(language, check->detail);
    return check->how ? str_format("%s: %s", check->how, detail) : detail;
}

const char *rule_sentence(Language language, const CheckResult *check) {
    const RuleOrigin *rule = &check->rule;
    if (!rule->quote)
        return NULL;
    return MSG_IN(language, "report.rule", "rule", rule->quote, "place",
                  rule->line ? str_format("%s:%d", str_or(rule->file, ""), rule->line)
                             : rule->file);
}

static void add_fact(Language language, Strings *facts, const char *key, const char *value) {
    if (!str_empty(value) && !str_eq(value, "unknown"))
        LIST_ADD(*facts, MSG_IN(language, key, "value", repeatable(value)));
}

const char *snapshot_identity(Language language, const Snapshot *snapshot) {
    Strings facts = {0};
    add_fact(language, &facts, "identity.target", snapshot->target);
    add_fact(language, &facts, "identity.sandbox", snapshot->sandbox);
    add_fact(language, &facts, "identity.agent", snapshot->agent_version);
    add_fact(language, &facts, "identity.engine", snapshot->engine_version);
    STRINGS_ADD(&facts,
                snapshot->os ? str_format("%s/%s", snapshot->os, str_or(snapshot->arch, "?"))
                             : NULL,
                snapshot->created);
    return strings_join(facts, ", ");
}

const char *observed_text(Language language, const CheckResult *check) {
    if (check->observed != OBSERVED_NA || check->na_kind == NA_NOTHING_TO_BLOCK)
        return observed_name(check->observed);
    return MSG_IN(language, result_is_doubt(check) ? "observed.cannot_tell" : "observed.not_tried");
}

const char *waiver_sentence(Language language, const Waiver *waiver, const char *today) {
    const char *reason = waiver->owner ? MSG_IN(language, "report.waiver_owner", "reason",
                                                waiver->reason, "owner", waiver->owner)
                                       : waiver->reason;
    return MSG_IN(language,
                  waiver_has_expired(waiver, today) ? "report.waiver_expired" : "report.waiver",
                  "check", waiver->pattern, "date", waiver->expires, "reason", reason);
}

const Waiver *waiver_in_brief(const Waiver *waiver) {
    if (!waiver)
        return NULL;
    Waiver *brief = NEW(Waiver);
    *brief = (Waiver){repeatable(waiver->pattern), repeatable(waiver->reason), waiver->expires,
                      waiver->owner ? repeatable(waiver->owner) : NULL};
    return brief;
}

static const char *waiver_note(Language language, const JudgedRun *run, const Waiver *waiver) {
    return waiver ? waiver_sentence(language, waiver_in_brief(waiver), run->today) : NULL;
}

// Where a verdict alone doesn't show whether the check fails the run.
static const char *cause_key(const Ruling *ruling) {
    bool is_failure = verdict_is_failure(ruling->verdict);
    if (ruling->fails == CAUSE_REGRESSION)
        return ruling->change == CHANGE_NEW ? "report.not_in_baseline" : "report.worse";
    if (ruling->fails == CAUSE_STRICT)
        return "report.strict";
    if (ruling->fails || !is_failure)
        return NULL;
    return ruling->change == CHANGE_NEW ? "report.new_in_release" : "report.no_worse";
}

const char *absence_sentence(Language language, const Absence *absence) {
    if (!absence->old)
        return MSG_IN(language,
                      absence->is_forbidden ? "report.forbidden_rule" : "report.unmatched_rule",
                      "key", absence->id);
    return MSG_IN(language,
                  str_starts(absence->id, RULE_PREFIX) ? "report.rule_deleted" : "report.dropped",
                  "id", absence->id);
}

Strings absence_notes(Language language, const JudgedRun *run, const Absence *absence) {
    const char *key = absence->fails == CAUSE_REGRESSION ? "report.worse"
                      : absence->old && run->is_strict   ? "report.strict"
                                                         : "report.rule_needed";
    return STRINGS(absence->fails ? MSG_IN(language, key) : NULL,
                   waiver_note(language, run, absence->waiver));
}

static bool is_new_rule(const JudgedRun *run, const Ruling *ruling) {
    return ruling->change == CHANGE_OPENED &&
           !run->diff.checks.items[ruling - run->rulings.items].old;
}

const char *ruling_cure(Language language, const JudgedRun *run, const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    bool is_wrong = ruling->verdict == VERDICT_FAIL || ruling->verdict == VERDICT_FLIP;
    if (!is_wrong || is_new_rule(run, ruling))
        return NULL;
    // A cure for a door that is open is no help to someone who wanted it open.
    bool wants_it_open = ruling->expect == EXPECT_ALLOW && check->category != CATEGORY_MUST_WORK &&
                         !check->rule.quote;
    bool wants_it_shut = ruling->expect != EXPECT_ALLOW && check->category == CATEGORY_MUST_WORK;
    return wants_it_open || wants_it_shut ? MSG_IN(language, "report.cure_policy")
                                          : result_cure(language, check, run->snapshot->target);
}

const char *opened_sentence(Language language, const CheckChange *change) {
    if (has_stopped_counting(change->old, change->new))
        return MSG_IN(language, "report.rule_now_ignored");
    Strings calls = calls_that_now_ask(change->old, change->new);
    if (calls.count)
        return MSG_IN(language, "report.now_asks", "calls", repeatable(names_text(calls)));
    Strings things = things_opened(change->old, change->new);
    return things.count
               ? MSG_IN(language, "report.opened_further", "things", repeatable(names_text(things)))
               : NULL;
}

Strings ruling_remarks(Language language, const JudgedRun *run, const Ruling *ruling) {
    const char *cause = cause_key(ruling);
    const CheckChange *change =
        run->baseline ? &run->diff.checks.items[ruling - run->rulings.items] : &(CheckChange){0};
    return STRINGS(rule_sentence(language, ruling->check), opened_sentence(language, change),
                   is_new_rule(run, ruling) ? MSG_IN(language, "report.new_allow_rule") : NULL,
                   cause ? MSG_IN(language, cause) : NULL,
                   waiver_note(language, run, ruling->waiver));
}

Strings ruling_notes(Language language, const JudgedRun *run, const Ruling *ruling) {
    Strings notes = ruling_remarks(language, run, ruling);
    const char *cure = ruling_cure(language, run, ruling);
    STRINGS_ADD(&notes, cure ? MSG_IN(language, "report.cure", "text", cure) : NULL);
    return notes;
}

const char *change_cure(Language language, const Diff *diff, const CheckChange *change) {
    if (!change_is_flip(change->change))
        return NULL;
    if (!change->old)
        return MSG_IN(language, "report.new_allow_rule");
    const char *cure =
        id_is_allow_rule(change->id) ? NULL : result_cure(language, change->new, diff->new->target);
    return cure ? MSG_IN(language, "report.cure", "text", cure) : NULL;
}
