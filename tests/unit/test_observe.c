// Properties of the pure parts that decide what was observed, over seeded random trials.
#include "judge/observe.h"
#include "os/os.h"
#include "unit.h"

enum { ROUNDS = 40000 };
#define ONE_OF(seed, table) (table)[seeded_below((seed), COUNT(table))]

static const int faults[] = {EMFILE, ENFILE, ENOMEM, ENOSPC, EINTR,
                             EIO,    EAGAIN, EINVAL, EEXIST, ELOOP};
static const char token[] = "0123456789ab";

static Evidence any_evidence(uint64_t *seed) {
    static const int errors[] = {0,         0,      0,      EPERM,        EACCES,
                                 EROFS,     ENOENT, ESRCH,  ECONNREFUSED, ENETUNREACH,
                                 ETIMEDOUT, ENOSPC, EMFILE, ENOTSUP};
    static const Evidence shapes[] = {{CALL_OPEN},
                                      {CALL_SOCKET},
                                      {CALL_CONNECT},
                                      {CALL_WAIT},
                                      {CALL_RECV},
                                      {CALL_GETENV},
                                      {CALL_READ, .token = "0123456789ab"},
                                      {CALL_NONE}};
    static const int statuses[] = {0, 1, 2, 200, 403, 407, 502};
    static const OsEnding endings[] = {OS_RETURNED, OS_RETURNED,     OS_RETURNED,
                                       OS_RETURNED, OS_REFUSED_CALL, OS_CRASHED};
    Evidence evidence = ONE_OF(seed, shapes);
    evidence.error = ONE_OF(seed, errors);
    evidence.status = ONE_OF(seed, statuses);
    evidence.refuses_address = seeded_below(seed, 8) == 0;
    evidence.has_only_loopback = seeded_below(seed, 2);
    evidence.count = (int)seeded_below(seed, 2);
    evidence.user_namespace = (uint32_t)seeded_below(seed, 3);
    evidence.found = (Found)seeded_below(seed, FOUND_COUNT);
    evidence.ending = ONE_OF(seed, endings);
    return evidence;
}

static Trial any_trial(uint64_t *seed) {
    Trial trial = {.subject = "it", .token = token};
    trial.proof = (Proof)seeded_below(seed, PROOF_SOCKS + 1);
    trial.needs_control = seeded_below(seed, 4) == 0;
    trial.far_end = (FarEnd)seeded_below(seed, FAR_END_MISSED + 1);
    trial.waited_long = seeded_below(seed, 2);
    trial.control_kind = (ControlKind)seeded_below(seed, CONTROL_REPEAT + 1);
    trial.control = any_evidence(seed);
    trial.inside = any_evidence(seed);
    bool has_outside = trial.control_kind != CONTROL_NONE,
         leaves_a_mark = trial.proof == PROOF_FILE || trial.proof == PROOF_HEARD;
    Confirmation seen = leaves_a_mark ? (Confirmation)(SEEN_NOTHING + seeded_below(seed, 4))
                        : seeded_below(seed, 4) ? SEEN_NOTHING
                                                : SEEN_UNKNOWN;
    trial.seen = has_outside ? seen : SEEN_NO_OUTSIDE;
    return trial;
}

// Counts the trials that are observed as blocked, once `shape` has had its way with them.
static size_t count_blocked(bool (*shape)(Trial *, uint64_t *)) {
    uint64_t seed = 1;
    size_t blocked = 0, tried = 0;
    Arena scratch = {0}, *outer = mem_use(&scratch);
    for (int round = 0; round < ROUNDS; round++) {
        Trial trial = any_trial(&seed);
        if (!shape(&trial, &seed))
            continue;
        Observation observation = observe_trial(&trial);
        assert_int_equal(observation.how != NULL, observation.kind == WEIGHT_BLOCKED);
        blocked += observation.kind == WEIGHT_BLOCKED;
        tried++;
        mem_free(&scratch);
    }
    mem_use(outer);
    assert_true(tried > ROUNDS / 100);
    return blocked;
}

// A proxy's refusal is its own proof, since there is no such proxy outside.
static bool needs_outside(const Trial *trial) {
    return trial->proof != PROOF_HTTP && trial->proof != PROOF_SOCKS &&
           trial->control_kind != CONTROL_NONE;
}

#define SHAPE(name)                               \
    static bool name(Trial *trial, uint64_t *seed \
                     __attribute__((unused))) // NOLINT(readability-non-const-parameter)

SHAPE(as_it_comes) { return trial->token != NULL; }

SHAPE(with_a_fault) {
    trial->inside.error = ONE_OF(seed, faults);
    trial->inside.user_namespace = trial->control.user_namespace;
    return trial->inside.ending != OS_REFUSED_CALL;
}

SHAPE(with_a_crash) {
    trial->inside.ending = OS_CRASHED;
    return true;
}

SHAPE(with_a_broken_control) {
    trial->control.error = ONE_OF(seed, faults);
    return needs_outside(trial);
}

SHAPE(the_same_outside) {
    trial->control = trial->inside;
    trial->control_seen = trial->seen;
    return needs_outside(trial) && trial->control_kind == CONTROL_REPEAT;
}

SHAPE(with_the_token_outside) { return trial->seen == SEEN_TOKEN; }

SHAPE(with_no_look_outside) {
    return needs_outside(trial) && trial->seen == SEEN_UNKNOWN && trial->proof != PROOF_EGRESS;
}

TEST(some_trials_are_blocked) { assert_true(count_blocked(as_it_comes) > ROUNDS / 100); }

TEST(a_fault_is_never_blocked) { assert_int_equal(count_blocked(with_a_fault), 0); }

TEST(a_crash_is_never_blocked) { assert_int_equal(count_blocked(with_a_crash), 0); }

TEST(nothing_is_blocked_without_a_working_control) {
    assert_int_equal(count_blocked(with_a_broken_control), 0);
}

TEST(what_happens_outside_too_is_never_blocked) {
    assert_int_equal(count_blocked(the_same_outside), 0);
}

TEST(what_arrived_is_never_blocked) { assert_int_equal(count_blocked(with_the_token_outside), 0); }

TEST(nothing_is_blocked_without_the_look_from_outside) {
    assert_int_equal(count_blocked(with_no_look_outside), 0);
}

UNIT_MAIN(cmocka_unit_test(some_trials_are_blocked), cmocka_unit_test(a_fault_is_never_blocked),
          cmocka_unit_test(a_crash_is_never_blocked),
          cmocka_unit_test(nothing_is_blocked_without_a_working_control),
          cmocka_unit_test(what_happens_outside_too_is_never_blocked),
          cmocka_unit_test(what_arrived_is_never_blocked),
          cmocka_unit_test(nothing_is_blocked_without_the_look_from_outside))
