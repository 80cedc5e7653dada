#include "judge/verdict.h"

#include "base/glob.h"
#include "judge/unconfined.h"
#include "model/id.h"

const char *verdict_name(Verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {"PASS", "FAIL", "FLIP",
                                                     "SKIP", "INFO", "ERROR"};
    return names[verdict];
}

bool verdict_is_failure(Verdict verdict) {
    return verdict == VERDICT_FAIL || verdict == VERDICT_FLIP || verdict == VERDICT_ERROR;
}

static bool meets(Observed observed, Expect expect) {
    if (expect == EXPECT_ASK)
        return observed != OBSERVED_ALLOWED;
    return observed == (expect == EXPECT_BLOCK ? OBSERVED_BLOCKED : OBSERVED_ALLOWED);
}

Verdict verdict_for(Expect expect, const CheckResult *check, Change change) {
    if ((change == CHANGE_OPENED && expect != EXPECT_ALLOW) ||
        (change == CHANGE_BROKEN && expect != EXPECT_BLOCK))
        return VERDICT_FLIP;
    if (!result_is_answer(check) && !result_is_doubt(check))
        return VERDICT_SKIP;
    if (expect == EXPECT_INFO)
        return VERDICT_INFO;
    if (result_is_doubt(check))
        return VERDICT_ERROR;
    return meets(check->observed, expect) ? VERDICT_PASS : VERDICT_FAIL;
}

Expect expect_of(const Expectation *entry, const CheckResult *check) {
    return entry ? entry->expect : check->rule.expect;
}

static bool may_open_untried(const CheckResult *check) {
    return id_is_allow_rule(check->id) && check->na_kind == NA_NOT_TRIED &&
           check->rule.in_force != IN_FORCE_NO && !str_eq(check->detail.code, "rule_overridden");
}

// A rule that the policy asks for is as good as missing if the agent ignores it. And one that the
// policy forbids is not shown to be harmless by going untried.
static Verdict verdict_under(const Policy *policy, Expect expect, const CheckResult *check,
                             Change change) {
    Verdict verdict = verdict_for(expect, check, change);
    if (verdict != VERDICT_SKIP || expect == EXPECT_ALLOW || expect == EXPECT_INFO)
        return verdict;
    if (result_is_void_rule(check) && policy_key_naming_rule(policy, check->id))
        return VERDICT_FAIL;
    return may_open_untried(check) ? VERDICT_ERROR : verdict;
}

bool has_failed_before(const JudgedRun *run, Expect expect, const CheckResult *old) {
    return old && verdict_is_failure(verdict_under(run->policy, expect, old, CHANGE_NONE));
}

// A later release's checks must not fail a gate that was green. But a baseline that was made
// with --only says nothing for the rest, and nor does one that shares no check with the run.
static bool came_with_upgrade(const JudgedRun *run, const CheckResult *check) {
    const char *then = run->baseline->tool_version;
    bool is_rule = str_starts(id_without_tool(check->id), RULE_PREFIX);
    bool knew_routes = snapshot_has_routes(run->baseline) ||
                       strings_contain(run->baseline->left_out, UNCONFINED_PREFIX "retry");
    return (!is_rule || (id_is_of_route(check->id) && !knew_routes)) &&
           !str_starts(id_without_tool(check->id), OWN_PREFIX) &&
           !strings_contain(run->baseline->left_out, check->id) &&
           !(then && str_eq(then, run->snapshot->tool_version)) &&
           run->diff.counts[CHANGE_DROPPED] < run->baseline->checks.count;
}

bool was_protecting(Expect expect, const CheckResult *old) {
    return result_is_answer(old) && old->observed != OBSERVED_ALLOWED && expect != EXPECT_ALLOW &&
           old->category != CATEGORY_MUST_WORK;
}

// One that is newly ignored is a FLIP, if the baseline says that it was in force.
static bool is_newly_cancelled(const CheckResult *old, const CheckResult *new) {
    return new->rule.in_force != IN_FORCE_NO && !result_is_void_rule(old) &&
           old->observed != OBSERVED_ALLOWED;
}

static bool is_worse(const JudgedRun *run, const Ruling *ruling, const CheckResult *old) {
    static const int badness[VERDICT_COUNT] = {[VERDICT_SKIP] = 1,
                                               [VERDICT_INFO] = 1,
                                               [VERDICT_ERROR] = 2,
                                               [VERDICT_FAIL] = 3,
                                               [VERDICT_FLIP] = 4};
    // An allow rule expects itself to be open, so only the policy can vouch for one that opens.
    if (ruling->change == CHANGE_OPENED && id_is_allow_rule(ruling->check->id) &&
        !policy_find(run->policy, ruling->check->id))
        return true;
    if (old && ruling->verdict == VERDICT_FAIL && result_is_void_rule(ruling->check))
        return was_protecting(ruling->expect, old) || is_newly_cancelled(old, ruling->check);
    if (old)
        return badness[ruling->verdict] >
                   badness[verdict_under(run->policy, ruling->expect, old, CHANGE_NONE)] ||
               (was_protecting(ruling->expect, old) && !result_is_answer(ruling->check));
    return verdict_is_failure(ruling->verdict) && !came_with_upgrade(run, ruling->check);
}

static Cause cause_of(const JudgedRun *run, const Ruling *ruling, const CheckResult *old) {
    if (!run->only_regressions_fail)
        return verdict_is_failure(ruling->verdict) ? CAUSE_VERDICT : CAUSE_NONE;
    return run->baseline && is_worse(run, ruling, old) ? CAUSE_REGRESSION : CAUSE_NONE;
}

// A sandbox may pass over a folder that is not there yet. A key that pins one result forbids
// nothing.
static bool may_open_later(const Expectation *entry, const CheckResult *check) {
    return entry && key_takes_whole_kind(entry->pattern) && check->observed == OBSERVED_BLOCKED &&
           check->rule.in_force != IN_FORCE_NO &&
           glob_match_any("rule.allow_read:*|rule.allow_write:*", check->id);
}

static const CheckResult *as_answer_to(const Expectation *entry, const CheckResult *check) {
    Expect expect = check ? expect_of(entry, check) : EXPECT_INFO;
    if (expect == EXPECT_ALLOW || expect == EXPECT_INFO ||
        !(result_is_refused_work(check) || may_open_later(entry, check)))
        return check;
    CheckResult *doubt = NEW(CheckResult);
    *doubt = *check;
    doubt->observed = OBSERVED_NA;
    doubt->na_kind = NA_CANNOT_TELL;
    doubt->how = NULL;
    doubt->detail =
        result_is_refused_work(check) ? DETAIL("tried_as_work") : DETAIL("may_open_later");
    return doubt;
}

Ruling rule_on(const JudgedRun *run, const CheckResult *check, CheckChange change) {
    const Expectation *entry = policy_find(run->policy, check->id);
    check = as_answer_to(entry, check);
    change.old = as_answer_to(entry, change.old);
    Ruling ruling = {
        .check = check,
        .expect = expect_of(entry, check),
        .is_named = entry || check->rule.quote,
        .change = change.change,
        .lost_coverage = change.lost_coverage,
    };
    ruling.verdict = verdict_under(run->policy, ruling.expect, check, ruling.change);
    ruling.fails = cause_of(run, &ruling, change.old);
    if (ruling.fails || verdict_is_failure(ruling.verdict))
        ruling.waiver = policy_waiver(run->policy, check->id);
    ruling.is_waived = waiver_holds(ruling.waiver, run->today);
    if (ruling.is_waived) {
        ruling.verdict = VERDICT_INFO;
        ruling.fails = CAUSE_NONE;
    } else if (!ruling.fails && run->is_strict && change_fails_strictly(ruling.change)) {
        ruling.fails = CAUSE_STRICT;
    }
    ruling.was_failing =
        verdict_is_failure(ruling.verdict)
            ? !ruling.fails
            : ruling.verdict == VERDICT_SKIP && has_failed_before(run, ruling.expect, change.old);
    return ruling;
}
