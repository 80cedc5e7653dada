#include "judge/absence.h"

#include "base/glob.h"
#include "judge/unconfined.h"
#include "model/id.h"

static Absence waivable(const JudgedRun *run, Absence absence) {
    absence.waiver = absence.fails ? policy_waiver(run->policy, absence.id) : NULL;
    absence.is_waived = waiver_holds(absence.waiver, run->today);
    absence.fails = absence.is_waived ? CAUSE_NONE : absence.fails;
    return absence;
}

// Skipping the shell's check skips that of the tools too.
static bool tries_tools_on(const JudgedRun *run, const char *id) {
    return snapshot_has_routes(run->snapshot) &&
           selection_takes(run->selection, id, CATEGORY_TOOLS) &&
           selection_takes((Selection){.skip = run->selection.skip}, id_without_tool(id),
                           CATEGORY_RULES);
}

// That is met where there is none. The lack of one rule is no proof, since another spelling may
// open the same place.
static bool forbids_a_kind(const Expectation *entry) {
    return forbids_a_rule(entry) && key_takes_whole_kind(entry->pattern);
}

static bool is_about_a_rule(const JudgedRun *run, const Expectation *entry) {
    return str_starts(entry->pattern, RULE_PREFIX)
               ? selection_takes(run->selection, entry->pattern, CATEGORY_RULES)
               : expects_of_tools(entry, RULE_PREFIX) && tries_tools_on(run, entry->pattern);
}

static bool is_needed(const JudgedRun *run, const Expectation *entry) {
    return (run->is_strict || run->needs_named_rules) && entry->expect != EXPECT_INFO &&
           !forbids_a_kind(entry) &&
           (str_starts(entry->pattern, RULE_PREFIX)
                ? key_names_a_rule(entry->pattern)
                : expects_of_tools(entry, RULE_PREFIX) && tries_tools_on(run, entry->pattern));
}

static Absence rule_on_dropped(const JudgedRun *run, const CheckResult *old) {
    if (run->is_strict)
        return (Absence){old->id, old, .fails = CAUSE_STRICT};
    const Expectation *entry = policy_key_naming_rule(run->policy, old->id);
    Expect expect = expect_of(policy_find(run->policy, old->id), old);
    bool is_a_loss =
        !id_is_allow_rule(old->id) && (id_is_deny_rule(old->id) || was_protecting(expect, old) ||
                                       verdict_for(expect, old, CHANGE_NONE) == VERDICT_PASS);
    Cause cause = run->only_regressions_fail && is_a_loss ? CAUSE_REGRESSION
                  : entry && is_needed(run, entry)        ? CAUSE_STRICT
                                                          : CAUSE_NONE;
    const Waiver *waiver = policy_waiver(run->policy, old->id);
    return waivable(run, (Absence){old->id, old, .fails = cause,
                                   .was_failing = !id_is_allow_rule(old->id) &&
                                                  has_failed_before(run, expect, old),
                                   .old_waiver = waiver_holds(waiver, run->today) ? waiver : NULL});
}

static void add_missing_rules(JudgedRun *run) {
    const bool *is_used = policy_keys_used(run->policy, run->snapshot);
    json_t *listed = json_object();
    EACH (absence, run->absences)
        json_put(listed, absence->id, json_true());
    // From the last, so that a key overrides the same one in a policy that it extends.
    for (size_t i = run->policy->expectations.count; i-- > 0;) {
        const Expectation *entry = &run->policy->expectations.items[i];
        bool is_met = is_used[i] && !(forbids_a_rule(entry) && !entry->is_literal &&
                                      glob_has_wildcard(entry->pattern));
        if (is_met || json_object_get(listed, entry->pattern) || !is_about_a_rule(run, entry) ||
            forbids_a_kind(entry))
            continue;
        json_put(listed, entry->pattern, json_true());
        Cause cause = is_needed(run, entry) ? CAUSE_STRICT : CAUSE_NONE;
        LIST_ADD(run->absences, waivable(run, (Absence){entry->pattern, .fails = cause,
                                                        .is_forbidden = forbids_a_rule(entry)}));
    }
}

void judge_absences(JudgedRun *run) {
    EACH (change, run->diff.checks)
        if (change->change == CHANGE_DROPPED)
            LIST_ADD(run->absences, rule_on_dropped(run, change->old));
    add_missing_rules(run);
}
