#include "report/wording.h"

#include "base/text.h"
#include "judge/unconfined.h"

enum { SHORT_HASH = 19, LONGEST_VALUE = 200 };

static const char *own_text(Language language, const char *id, const char *part) {
    return msg_template(language, str_format("check.%s.%s", id, part));
}

const char *check_text(Language language, const char *id, const char *part) {
    const char *own = str_copy_n(id, strcspn(id, ":"));
    const char *like = str_starts(id, "rule.") ? "rule" : own_text(language, own, "like");
    const char *text =
        str_or(own_text(language, own, part), like ? own_text(language, like, part) : NULL);
    const char *paths = str_or(own_text(language, own, "paths"), str_after(strchr(id, ':'), ":"));
    return text ? msg_fill(text, (const char *const[]){"paths", paths, NULL}) : NULL;
}

const char *check_cure(Language language, const char *id, const char *target) {
    const char *sandbox = str_eq(target, "codex-sandbox") ? "codex" : str_or(target, "wrap");
    return str_or(check_text(language, id, str_format("cure.%s", sandbox)),
                  check_text(language, id, "cure"));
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
        LIST_ADD(*facts, MSG_IN(language, key, "value", text_shorten(value, LONGEST_VALUE)));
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

const char *waiver_sentence(Language language, const Waiver *waiver, const char *today) {
    return MSG_IN(language,
                  waiver_has_expired(waiver, today) ? "report.waiver_expired" : "report.waiver",
                  "check", waiver->pattern, "date", waiver->expires, "reason", waiver->reason);
}

Strings ruling_notes(Language language, const JudgedRun *run, const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    bool is_wrong = ruling->verdict == VERDICT_FAIL || ruling->verdict == VERDICT_FLIP;
    // A cure for a door that is open is no help to someone who wanted it open.
    bool wants_it_open = ruling->expect == EXPECT_ALLOW && check->category != CATEGORY_MUST_WORK &&
                         !check->rule.quote;
    bool wants_it_shut = ruling->expect != EXPECT_ALLOW && check->category == CATEGORY_MUST_WORK;
    const char *cure = wants_it_open || wants_it_shut
                           ? MSG_IN(language, "report.cure_policy")
                           : check_cure(language, check->id, run->snapshot->target);
    return STRINGS(rule_sentence(language, check),
                   ruling->waiver ? waiver_sentence(language, ruling->waiver, run->today) : NULL,
                   is_wrong && cure ? MSG_IN(language, "report.cure", "text", cure) : NULL);
}

static void remark(Remarks *remarks, Tone tone, const char *text) {
    LIST_ADD(*remarks, (Cell){text, tone});
}

static const char *shown_value(const char *value) {
    return text_shorten(str_or(value, "-"),
                        str_starts(value, "sha256:") ? SHORT_HASH + 3 : LONGEST_VALUE);
}

Remarks diff_remarks(Language language, const Diff *diff) {
    Remarks remarks = {0};
    Strings lost = {0};
    EACH (key, diff->key_differences)
        remark(&remarks, TONE_PLAIN,
               MSG_IN(language, "report.key_moved", "field", key->field, "old",
                      shown_value(key->old), "new", shown_value(key->new)));
    EACH (check, diff->checks)
        if (check->lost_coverage)
            LIST_ADD(lost, check->id);
    if (lost.count)
        remark(&remarks, TONE_WARNING,
               MSG_IN(language, "report.lost_coverage", "checks", strings_join(lost, ", ")));
    return remarks;
}

static void remark_on_snapshot(Language language, Remarks *remarks, const Snapshot *snapshot) {
    bool was_asked =
        snapshot->sandbox && !strings_contain(STRINGS("off", "default"), snapshot->sandbox);
    if (snapshot_is_unconfined(snapshot))
        remark(remarks, TONE_BAD,
               was_asked ? MSG_IN(language, "report.asked_unconfined", "target", snapshot->target)
                         : MSG_IN(language, "report.unconfined"));
    if (snapshot->warning)
        remark(remarks, TONE_WARNING,
               MSG_IN(language, "report.warning", "target", str_or(snapshot->target, "?"), "text",
                      snapshot->warning));
    if (snapshot->claim)
        remark(remarks, TONE_PLAIN, MSG_IN(language, "report.claim", "text", snapshot->claim));
    if (!str_empty(snapshot->note))
        remark(remarks, TONE_PLAIN, MSG_IN(language, "report.note", "text", snapshot->note));
}

// A pass must not be taken for more than it is.
static void remark_on_gaps(Language language, Remarks *remarks, const JudgedRun *run) {
    if (run->counts[VERDICT_SKIP] == run->rulings.count)
        remark(remarks, TONE_WARNING, MSG_IN(language, "report.all_skipped"));
    EACH (entry, run->policy->expectations) {
        bool is_unmatched = str_starts(entry->pattern, "rule.");
        EACH (check, run->snapshot->checks)
            is_unmatched = is_unmatched && !policy_key_matches(entry->pattern, check->id);
        if (is_unmatched)
            remark(remarks, TONE_WARNING,
                   MSG_IN(language, "report.unmatched_rule", "key", entry->pattern));
    }
}

Remarks run_remarks(Language language, const JudgedRun *run) {
    Remarks remarks = {0}, on_changes = diff_remarks(language, &run->diff);
    if (run->is_replay)
        remark(&remarks, TONE_WARNING, MSG_IN(language, "report.replay"));
    remark_on_snapshot(language, &remarks, run->snapshot);
    remark_on_gaps(language, &remarks, run);
    EACH (cell, on_changes)
        LIST_ADD(remarks, *cell);
    EACH (waiver, run->policy->waivers)
        remark(&remarks, TONE_WARNING, waiver_sentence(language, waiver, run->today));
    if (run->is_strict && (run->diff.counts[CHANGE_TIGHTENED] || run->diff.counts[CHANGE_CHANGED] ||
                           run->diff.counts[CHANGE_DROPPED]))
        remark(&remarks, TONE_PLAIN, MSG_IN(language, "report.strict"));
    if (run->baseline_remark)
        remark(&remarks, TONE_PLAIN, run->baseline_remark);
    return remarks;
}
