// What changed between two snapshots.
#pragma once

#include "model/snapshot.h"

typedef enum {
    CHANGE_NONE,
    CHANGE_OPENED,    // blocked, then allowed; or a new allow rule, tool, way out or thing in reach
    CHANGE_BROKEN,    // what must keep working: allowed, then blocked
    CHANGE_TIGHTENED, // allowed, then blocked
    CHANGE_MENDED,    // what must keep working: blocked, then allowed
    CHANGE_CHANGED,
    CHANGE_NEW,     // the older one lacks it
    CHANGE_DROPPED, // the newer one lacks it
    CHANGE_COUNT,
} Change;

typedef struct {
    const char *id;
    const CheckResult *old, *new; // either may be NULL
    Change change;
    bool lost_coverage; // it was blocked, and now there is no answer
} CheckChange;

typedef struct {
    const char *field, *old, *new; // either value may be NULL
} KeyDifference;

typedef struct {
    const Snapshot *old, *new;
    LIST(CheckChange) checks; // every one of either: the newer one's first, in its order
    LIST(KeyDifference) key_differences;
    size_t counts[CHANGE_COUNT];
    bool is_strict;
} Diff;

// Some attempt got through, which can be so for a `blocked` check of what must work.
bool result_is_partly_open(const CheckResult *check);
// What must work is tried one way, and is `blocked` at the first refusal. That proves nothing to a
// policy that wants it shut.
bool result_is_refused_work(const CheckResult *check);
// A deny rule with no answer of its own, which the agent ignores.
bool result_is_ignored_rule(const CheckResult *check);
// The same, or one that an allow rule cancels.
bool result_is_void_rule(const CheckResult *check);
Wait result_waits_for(const CheckResult *check);
// All that it takes to tell whether a check has opened, for those who keep no whole results.
CheckResult bare_result(const char *id, Observed observed, NaKind kind, Wait wait,
                        InForce in_force);
// Such a rule can gain or lose its effect with no change in the result.
bool rests_on_untried_rule(const CheckResult *check);
// A deny rule that the agent now ignores, and that was not seen to hold all the same.
bool has_stopped_counting(const CheckResult *old, const CheckResult *new); // either may be NULL

Diff diff_snapshots(const Snapshot *old, const Snapshot *new, bool is_strict);
Change change_between(const CheckResult *old, const CheckResult *new); // one may be NULL
const char *change_name(Change change);                                // NULL for CHANGE_NONE
bool change_is_flip(Change change); // opened or broken, which always fail a diff
// Under --strict every change fails, except a check's being new.
bool change_fails_strictly(Change change);
bool diff_fails_on(const Diff *diff, Change change);
bool diff_fails(const Diff *diff);
bool diff_compares_nothing(const Diff *diff); // no check has an answer on both sides
