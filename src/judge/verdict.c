#include "judge/verdict.h"

#include "base/glob.h"
#include "judge/unconfined.h"
#include "model/catalogue.h"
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

static Expect expect_of(const Expectation *entry, const CheckResult *check) {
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

static bool has_failed_before(const JudgedRun *run, Expect expect, const CheckResult *old) {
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

static bool was_protecting(Expect expect, const CheckResult *old) {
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

static bool holds(const Waiver *waiver, const char *today) {
    return waiver && !waiver_has_expired(waiver, today);
}

// A policy that pins today's results gives the very id, and forbids nothing by it.
static bool is_for_many(const Expectation *entry) {
    return entry && !entry->is_literal && glob_has_wildcard(entry->pattern);
}

// Only the shell tries an allow rule, but Claude Code's tools obey these too.
static bool may_be_open_to_tools(const CheckResult *check) {
    return id_is_allow_rule(check->id) && check->observed == OBSERVED_BLOCKED &&
           check->rule.in_force != IN_FORCE_NO &&
           glob_match_any("*Edit(*|*WebFetch(*|additionalDirectories*",
                          str_or(check->rule.quote, ""));
}

static const CheckResult *as_answer_to(const Expectation *entry, const CheckResult *check) {
    if (!check || expect_of(entry, check) == EXPECT_ALLOW || expect_of(entry, check) == EXPECT_INFO)
        return check;
    bool is_forbidden = is_for_many(entry) && may_be_open_to_tools(check);
    if (!is_forbidden && !result_is_refused_work(check))
        return check;
    CheckResult *doubt = NEW(CheckResult);
    *doubt = *check;
    doubt->observed = OBSERVED_NA;
    doubt->na_kind = NA_CANNOT_TELL;
    doubt->how = NULL;
    doubt->detail = is_forbidden ? DETAIL("forbidden_in_force") : DETAIL("tried_as_work");
    return doubt;
}

static Ruling rule_on(const JudgedRun *run, const CheckResult *check, CheckChange change) {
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
    ruling.is_waived = holds(ruling.waiver, run->today);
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

static Absence waivable(const JudgedRun *run, Absence absence) {
    absence.waiver = absence.fails ? policy_waiver(run->policy, absence.id) : NULL;
    absence.is_waived = holds(absence.waiver, run->today);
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

static bool forbids_a_rule(const Expectation *entry) {
    return id_is_allow_rule(entry->pattern) && entry->expect != EXPECT_ALLOW &&
           entry->expect != EXPECT_INFO;
}

// That is met where there is none. The lack of one rule is no proof, since another spelling may
// open the same place.
static bool forbids_a_kind(const Expectation *entry) {
    return forbids_a_rule(entry) && str_eq(str_or(strchr(entry->pattern, ':'), ":*"), ":*");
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
                                   .old_waiver = holds(waiver, run->today) ? waiver : NULL});
}

static void add_missing_rules(JudgedRun *run) {
    const bool *is_used = policy_keys_used(run->policy, run->snapshot);
    json_t *listed = json_object();
    EACH (absence, run->absences)
        json_put(listed, absence->id, json_true());
    // From the last, so that a key overrides the same one in a policy that it extends.
    for (size_t i = run->policy->expectations.count; i-- > 0;) {
        const Expectation *entry = &run->policy->expectations.items[i];
        bool is_met = is_used[i] && !(forbids_a_rule(entry) && is_for_many(entry));
        if (is_met || json_object_get(listed, entry->pattern) || !is_about_a_rule(run, entry) ||
            forbids_a_kind(entry))
            continue;
        json_put(listed, entry->pattern, json_true());
        Cause cause = is_needed(run, entry) ? CAUSE_STRICT : CAUSE_NONE;
        LIST_ADD(run->absences, waivable(run, (Absence){entry->pattern, .fails = cause,
                                                        .is_forbidden = forbids_a_rule(entry)}));
    }
}

// A pass must not be taken for more than it is.
static void find_gaps(JudgedRun *run) {
    Catalogue known = catalogue_checks();
    CheckIndex checks = check_index(run->snapshot);
    bool has_routes = snapshot_has_routes(run->snapshot); // if not, every report says so
    EACH (info, known) {
        const CheckResult *check = check_index_find(checks, info->id);
        const Expectation *own = policy_find(run->policy, info->id),
                          *advised =
                              run->recommended ? policy_find(run->recommended, info->id) : NULL;
        if (!check && own && own->expect != EXPECT_INFO &&
            (has_routes || !id_is_of_route(info->id)) &&
            selection_takes(run->selection, info->id, info->category))
            LIST_ADD(run->unchecked, info->id);
        if (check && !own && advised &&
            verdict_is_failure(verdict_for(advised->expect, check, CHANGE_NONE)))
            LIST_ADD(run->unnamed_failures, info->id);
    }
    run->idle_names = selection_idle_names(run->selection, run->snapshot);
    EACH (own, run->policy->checks) {
        Expect expect = policy_find(run->policy, own->id)->expect;
        if (!check_index_find(checks, own->id) && expect != EXPECT_INFO &&
            selection_takes(run->selection, own->id, own_category(expect)))
            LIST_ADD(run->unchecked, own->id);
    }
}

// A failure for doubt is a result. With neither that nor an answer, a pass would rest on nothing.
static void sum_up(JudgedRun *run) {
    run->measured_nothing = true;
    EACH (ruling, run->rulings) {
        const CheckResult *check = ruling->check;
        run->counts[ruling->verdict]++;
        if (check->observed == OBSERVED_NA)
            run->na_counts[result_is_doubt(check) ? NA_CANNOT_TELL : check->na_kind]++;
        run->fails |= ruling->fails != CAUSE_NONE;
        if (result_is_answer(check) || (result_is_doubt(check) && ruling->fails))
            run->measured_nothing = false;
    }
    EACH (absence, run->absences)
        run->fails |= absence->fails != CAUSE_NONE;
}

void judge_run(JudgedRun *run) {
    run->policy = policy_applied_to(run->policy, run->snapshot);
    if (run->baseline)
        run->diff = diff_snapshots(run->baseline, run->snapshot, run->is_strict);
    for (size_t i = 0; i < run->snapshot->checks.count; i++)
        LIST_ADD(run->rulings,
                 rule_on(run, &run->snapshot->checks.items[i],
                         run->baseline ? run->diff.checks.items[i] : (CheckChange){0}));
    EACH (change, run->diff.checks)
        if (change->change == CHANGE_DROPPED)
            LIST_ADD(run->absences, rule_on_dropped(run, change->old));
    add_missing_rules(run);
    find_gaps(run);
    sum_up(run);
}

bool run_passes_untried(const JudgedRun *run) {
    // With these, the user asks about checks that the policy may leave out.
    if (run->only_regressions_fail || run->selection.only.count)
        return false;
    bool expects_something = false;
    EACH (entry, run->policy->expectations) // a missing rule is judged as an absence
        expects_something |= entry->expect != EXPECT_INFO &&
                             !str_starts(id_without_tool(entry->pattern), RULE_PREFIX);
    // A rule of the settings that holds says nothing of what the policy asks.
    EACH (ruling, run->rulings) {
        if (ruling->expect == EXPECT_INFO || !policy_find(run->policy, ruling->check->id))
            continue;
        if (ruling->verdict != VERDICT_SKIP || ruling->check->na_kind != NA_NOT_TRIED)
            return false;
        expects_something = true;
    }
    return expects_something && !run->fails;
}

bool run_is_grounded(const JudgedRun *run, Error *error) {
    const char *name = snapshot_lacks_named(run->snapshot, run->selection);
    EACH (absence, run->absences) // which fails the run itself
        name = absence->fails && str_eq(absence->id, name) ? NULL : name;
    if (name)
        return FAIL(error, "selection.not_here", "name", name);
    return !run_passes_untried(run) || FAIL(error, "gate.policy_untried");
}

RunStatus run_status(const JudgedRun *run) {
    return run->measured_nothing || run->problem ? RUN_INCOMPLETE
           : run->fails                          ? RUN_FAILED
                                                 : RUN_PASSED;
}

const char *run_status_name(RunStatus status) {
    return (const char *const[]){"passed", "failed", "incomplete"}[status];
}
