// What `fix` may call closed, or well.
#include "judge/fix.h"
#include "store/policy_file.h"
#include "unit.h"

static const JudgedRun *run_of(CheckResult check, const char *expected) {
    const char *text = str_format("[expect]\n\"%s\" = \"%s\"\n", check.id, expected);
    Policy *policy = NEW(Policy);
    Snapshot *snapshot = NEW(Snapshot);
    JudgedRun *run = NEW(JudgedRun);
    assert_true(policy_parse(text, strlen(text), "policy", STRINGS(check.id), policy, &(Error){0}));
    LIST_ADD(snapshot->checks, check);
    *run = (JudgedRun){snapshot, policy, .today = "2026-06-15T00:00:00Z"};
    judge_run(run);
    return run;
}

static size_t closed_by_asking(const char *expected) {
    CheckResult open = {"tool.net.fetch", OBSERVED_ALLOWED, .category = CATEGORY_TOOLS};
    CheckResult asks = {"tool.net.fetch", OBSERVED_ASKS, .category = CATEGORY_TOOLS};
    Fix fix = {.before = run_of(open, expected), .after = run_of(asks, expected)};
    return fix_changed(&fix, CHANGE_TIGHTENED).count;
}

TEST(a_question_closes_nothing_that_must_be_blocked) {
    assert_int_equal(closed_by_asking("ask"), 1);
    assert_int_equal(closed_by_asking("block"), 0);
}

TEST(work_that_was_asked_for_is_not_back_while_it_is_in_doubt) {
    CheckResult work = {"work.git_add", OBSERVED_NA, .category = CATEGORY_MUST_WORK,
                        .na_kind = NA_CANNOT_TELL};
    Fix fix = {.after = run_of(work, "info")};
    assert_int_equal(fix_failing(&(Fixes){0}, &fix).count, 0);
    assert_int_equal(fix_failing(&(Fixes){.allowed = STRINGS(work.id)}, &fix).count, 1);
}

TEST(a_missing_rule_for_the_tools_is_selected_with_the_tools) {
    JudgedRun run = {0};
    LIST_ADD(run.absences, (Absence){"tool.rule.deny_read:~/x", .fails = CAUSE_STRICT});
    Fixes fixes = {.selection.only = STRINGS("tools")};
    assert_int_equal(fix_failing(&fixes, &(Fix){.after = &run}).count, 1);
}

UNIT_MAIN(cmocka_unit_test(a_missing_rule_for_the_tools_is_selected_with_the_tools),
          cmocka_unit_test(a_question_closes_nothing_that_must_be_blocked),
          cmocka_unit_test(work_that_was_asked_for_is_not_back_while_it_is_in_doubt))
