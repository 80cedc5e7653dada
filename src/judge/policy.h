// What the user expects of each check, and the failures that they accept for a while.
#pragma once

#include "model/snapshot.h"

enum { MOST_POLICY_ENTRIES = 2000, LONGEST_POLICY_KEY = 2048 };

typedef struct {
    const char *pattern; // an id or a glob
    Expect expect;
    bool is_literal;
} Expectation;

typedef struct {
    const char *pattern, *reason;
    const char *expires; // YYYY-MM-DD, its last day
    bool is_literal;
} Waiver;

typedef struct {
    const char *name; // its file, or its preset
    LIST(Expectation) expectations;
    LIST(Waiver) waivers;
} Policy;

bool policy_key_matches(const char *pattern, const char *id);
// A rule's id may hold wildcards. In this copy, a key that is the id of a check names it alone.
const Policy *policy_applied_to(const Policy *policy, const Snapshot *snapshot);
// The entry for this id: the exact one, or else the longest glob. NULL if the policy has none.
const Expectation *policy_find(const Policy *policy, const char *id);
// The one that lasts longest, whether or not it has expired; or NULL.
const Waiver *policy_waiver(const Policy *policy, const char *id);
bool waiver_has_expired(const Waiver *waiver, const char *today);
const char *policy_hash(const Policy *policy);
// A policy file that expects just what the snapshot observed.
const char *policy_pinned_to(const Snapshot *snapshot);
