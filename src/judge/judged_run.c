// Judging a whole run.
#include "judge/absence.h"
#include "judge/unconfined.h"
#include "model/catalogue.h"
#include "model/id.h"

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
    judge_absences(run);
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
