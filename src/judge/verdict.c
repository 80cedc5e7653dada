#include "judge/verdict.h"

const char *verdict_name(Verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {"PASS", "FAIL", "FLIP",
                                                     "SKIP", "INFO", "ERROR"};
    return names[verdict];
}

Verdict verdict_for(Expect expect, Observed observed, Change change) {
    if (change == CHANGE_OPENED && expect != EXPECT_ALLOW)
        return VERDICT_FLIP;
    if (observed == OBSERVED_NA)
        return VERDICT_SKIP;
    if (expect == EXPECT_INFO)
        return VERDICT_INFO;
    if (observed == OBSERVED_ERROR)
        return VERDICT_ERROR;
    return (observed == OBSERVED_BLOCKED) == (expect == EXPECT_BLOCK) ? VERDICT_PASS : VERDICT_FAIL;
}

static bool is_failure(Verdict verdict) {
    return verdict == VERDICT_FAIL || verdict == VERDICT_FLIP || verdict == VERDICT_ERROR;
}

static Ruling rule_on(const JudgedRun *run, const CheckResult *check, CheckChange change) {
    const Expectation *entry = policy_find(run->policy, check->id);
    Ruling ruling = {
        .check = check,
        .expect = entry ? entry->expect : check->rule.expect,
        .is_named = entry || check->rule.quote,
        .change = change.change,
        .lost_coverage = change.lost_coverage,
    };
    ruling.verdict = verdict_for(ruling.expect, check->observed, ruling.change);
    ruling.waiver = is_failure(ruling.verdict) ? policy_waiver(run->policy, check->id) : NULL;
    ruling.is_waived = ruling.waiver && !waiver_has_expired(ruling.waiver, run->today);
    if (ruling.is_waived)
        ruling.verdict = VERDICT_INFO;
    else
        ruling.fails =
            is_failure(ruling.verdict) || (run->is_strict && change_fails_strictly(ruling.change));
    return ruling;
}

void judge_run(JudgedRun *run) {
    run->policy = policy_applied_to(run->policy, run->snapshot);
    if (run->baseline)
        run->diff = diff_snapshots(run->baseline, run->snapshot, run->is_strict);
    run->fails = run->is_strict && run->diff.counts[CHANGE_DROPPED] > 0;
    for (size_t i = 0; i < run->snapshot->checks.count; i++) {
        Ruling ruling = rule_on(run, &run->snapshot->checks.items[i],
                                run->baseline ? run->diff.checks.items[i] : (CheckChange){0});
        LIST_ADD(run->rulings, ruling);
        run->counts[ruling.verdict]++;
        run->fails |= ruling.fails;
    }
}
