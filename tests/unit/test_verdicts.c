// Properties of snapshots, diffs and verdicts, over seeded random snapshots.
#include "base/glob.h"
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
        check.category =
            id == ids ? CATEGORY_MUST_WORK : (Category)seeded_below(seed, COUNTED_CATEGORIES);
        if (check.observed == OBSERVED_NA)
            check.na_kind = (NaKind)seeded_below(seed, NA_KIND_COUNT);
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
        assert_int_equal(forth.counts[CHANGE_BROKEN], back.counts[CHANGE_MENDED]);
        assert_int_equal(diff_fails(&forth),
                         forth.counts[CHANGE_OPENED] + forth.counts[CHANGE_BROKEN] > 0);
    }
}

TEST(whatever_opens_fails_unless_it_is_allowed) {
    Policy silent = policy_of("[expect]"), blocking = policy_of("[expect]\n'*' = 'block'");
    for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
        Snapshot old = any_snapshot(&seed), now = any_snapshot(&seed);
        const Policy *policy = round % 2 ? &silent : &blocking;
        JudgedRun alone = judged(&now, policy, NULL, false),
                  run = judged(&now, policy, &old, false);
        assert_int_equal(run.counts[VERDICT_FLIP],
                         run.diff.counts[CHANGE_OPENED] +
                             (policy == &silent ? run.diff.counts[CHANGE_BROKEN] : 0));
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

TEST(no_snapshot_is_worse_than_itself_and_every_flip_is_worse) {
    Policy policy = policy_of("[expect]\n'net.*' = 'block'");
    for (uint64_t round = 0, seed = 5; round < ROUNDS; round++) {
        Snapshot old = any_snapshot(&seed), now = any_snapshot(&seed);
        JudgedRun same = {&now, &policy, &now, "2026-06-15", .only_regressions_fail = true},
                  other = same;
        other.baseline = &old;
        judge_run(&same);
        judge_run(&other);
        assert_false(same.fails);
        assert_true(other.fails || !diff_fails(&other.diff));
    }
}

static const char *any_text(uint64_t *seed, Strings parts) {
    Buf text = {0};
    for (uint32_t left = seeded_below(seed, 9); left > 0; left--)
        buf_add(&text, parts.items[seeded_below(seed, (uint32_t)parts.count)]);
    return buf_text(&text);
}

TEST(the_index_loses_no_glob_that_matches) {
    Strings parts = STRINGS("a", "b", "abab", "한", "*", "*", "?", "[", "]", "[ab]", "[!a]", "\\"),
            globs = {0};
    uint64_t seed = 6;
    size_t matches = 0, candidates = 0;
    while (globs.count < ROUNDS)
        LIST_ADD(globs, any_text(&seed, parts));
    const GlobIndex *index = glob_index(globs);
    for (size_t round = 0; round < ROUNDS; round++) {
        const char *text =
            round % 5 ? any_text(&seed, strings_of(parts.items, round % 2 ? 4 : parts.count))
                      : globs.items[round];
        GlobNumbers found = glob_candidates(index, text);
        bool is_found[ROUNDS] = {0};
        EACH (at, found)
            is_found[*at] = true;
        candidates += found.count;
        for (size_t i = 0; i < ROUNDS; i++)
            if (str_eq(globs.items[i], text) || glob_match(globs.items[i], text)) {
                assert_true(is_found[i]);
                matches++;
            }
    }
    assert_in_range(candidates, matches + 1, ROUNDS * ROUNDS - 1);
    assert_true(matches > ROUNDS);
}

TEST(only_a_key_that_spells_out_a_prefix_takes_in_its_checks) {
    assert_true(policy_key_matches("tool.*", "tool.rule.deny_read:x"));
    assert_false(policy_key_matches("rule.*", "tool.rule.deny_read:x"));
    assert_false(policy_key_matches("too?.*", "tool.net.fetch"));
}

TEST(a_waiver_lasts_through_its_last_day) {
    assert_false(waiver_has_expired(&(Waiver){.expires = "2026-06-15"}, "2026-06-15T23:59:59Z"));
    assert_true(waiver_has_expired(&(Waiver){.expires = "2026-06-15"}, "2026-06-16T00:00:00Z"));
}

UNIT_MAIN(cmocka_unit_test(a_snapshot_survives_its_file),
          cmocka_unit_test(a_diff_the_other_way_round_is_its_mirror),
          cmocka_unit_test(whatever_opens_fails_unless_it_is_allowed),
          cmocka_unit_test(a_snapshot_passes_the_policy_pinned_to_it),
          cmocka_unit_test(no_snapshot_is_worse_than_itself_and_every_flip_is_worse),
          cmocka_unit_test(the_index_loses_no_glob_that_matches),
          cmocka_unit_test(only_a_key_that_spells_out_a_prefix_takes_in_its_checks),
          cmocka_unit_test(a_waiver_lasts_through_its_last_day))
