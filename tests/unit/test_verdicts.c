// Properties of snapshots, diffs and verdicts, over seeded random snapshots.
#include "judge/verdict.h"
#include "store/policy_file.h"
#include "store/snapshot_file.h"
#include "unit.h"

enum { ROUNDS = 500 };
static const char *const ids[] = {"fs.a", "fs.b", "net.c", "net.d", "rule.deny_read:~/*\"한\\\x7f"};

static Snapshot any_snapshot(uint64_t *seed) {
    static const char *const texts[] = {NULL, "", "srt", "a\n\"b\" \\ 한글"};
    Snapshot snapshot = {.mechanisms = STRINGS(texts[seeded_below(seed, COUNT(texts))])};
    snapshot.target = texts[seeded_below(seed, COUNT(texts))];
    snapshot.note = texts[seeded_below(seed, COUNT(texts))];
    EACH_ROW (id, ids) {
        CheckResult check = {*id, (Observed)seeded_below(seed, OBSERVED_COUNT),
                             .detail = DETAIL("http_status", "status", "403")};
        check.category = (Category)seeded_below(seed, CATEGORY_COUNT);
        check.how = check.observed == OBSERVED_BLOCKED ? "denied" : NULL;
        if (str_starts(*id, "rule."))
            check.rule = (RuleOrigin){"denyRead", "a.json", 3, EXPECT_BLOCK};
        if (id == ids || seeded_below(seed, 4))
            LIST_ADD(snapshot.checks, check);
    }
    return snapshot;
}

static Policy policy_of(const char *text) {
    Policy policy;
    Error error = {0};
    if (!policy_parse(text, strlen(text), "policy", strings_of(ids, COUNT(ids)), &policy, &error))
        fail_msg("%s", error.text);
    return policy;
}

static JudgedRun judged(const Snapshot *snapshot, const Policy *policy, const Snapshot *baseline,
                        bool is_strict) {
    JudgedRun run = {snapshot, policy, baseline, "2026-06-15T00:00:00Z", is_strict};
    judge_run(&run);
    return run;
}

TEST(a_snapshot_survives_its_file) {
    for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
        Snapshot snapshot = any_snapshot(&seed), again;
        const char *text = json_pretty(snapshot_to_json(&snapshot));
        assert_true(snapshot_from_json(json_parse(text, strlen(text), "", 0, &(Error){0}), "",
                                       &again, &(Error){0}));
        assert_string_equal(json_pretty(snapshot_to_json(&again)), text);
        Diff diff = diff_snapshots(&snapshot, &again, true);
        assert_int_equal(diff.counts[CHANGE_NONE], snapshot.checks.count);
        assert_int_equal(diff.key_differences.count, 0);
    }
}

TEST(a_diff_the_other_way_round_is_its_mirror) {
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
        Snapshot a = any_snapshot(&seed), b = any_snapshot(&seed);
        Diff forth = diff_snapshots(&a, &b, false), back = diff_snapshots(&b, &a, false);
        assert_int_equal(forth.counts[CHANGE_OPENED], back.counts[CHANGE_TIGHTENED]);
        assert_int_equal(forth.counts[CHANGE_NEW], back.counts[CHANGE_DROPPED]);
        assert_int_equal(forth.counts[CHANGE_CHANGED], back.counts[CHANGE_CHANGED]);
        assert_int_equal(diff_fails(&forth), forth.counts[CHANGE_OPENED] > 0);
    }
}

TEST(whatever_opens_fails_unless_it_is_allowed) {
    Policy silent = policy_of("[expect]"), blocking = policy_of("[expect]\n'*' = 'block'");
    for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
        Snapshot old = any_snapshot(&seed), now = any_snapshot(&seed);
        const Policy *policy = round % 2 ? &silent : &blocking;
        JudgedRun alone = judged(&now, policy, NULL, false),
                  run = judged(&now, policy, &old, false);
        assert_int_equal(run.counts[VERDICT_FLIP], run.diff.counts[CHANGE_OPENED]);
        assert_int_equal(run.fails, alone.fails || run.counts[VERDICT_FLIP] > 0);
        assert_true(judged(&now, policy, &old, true).fails >= run.fails);
    }
}

TEST(a_snapshot_passes_the_policy_pinned_to_it) {
    for (uint64_t round = 0, seed = 4; round < ROUNDS; round++) {
        Snapshot snapshot = any_snapshot(&seed);
        Policy pinned = policy_of(policy_pinned_to(&snapshot));
        assert_false(judged(&snapshot, &pinned, &snapshot, true).fails);
    }
}

TEST(a_waiver_lasts_through_its_last_day) {
    assert_false(waiver_has_expired(&(Waiver){.expires = "2026-06-15"}, "2026-06-15T23:59:59Z"));
    assert_true(waiver_has_expired(&(Waiver){.expires = "2026-06-15"}, "2026-06-16T00:00:00Z"));
}

UNIT_MAIN(cmocka_unit_test(a_snapshot_survives_its_file),
          cmocka_unit_test(a_diff_the_other_way_round_is_its_mirror),
          cmocka_unit_test(whatever_opens_fails_unless_it_is_allowed),
          cmocka_unit_test(a_snapshot_passes_the_policy_pinned_to_it),
          cmocka_unit_test(a_waiver_lasts_through_its_last_day))
