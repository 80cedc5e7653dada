// Looking things up in a policy.
#pragma once

#include "model/policy.h"

// Makes a policy ready for lookups, once all of its entries are in.
void policy_index(Policy *policy);
// Puts a policy's own entries over those of the one that it extends.
void policy_extend(Policy *policy, const Policy *base);
// The ids under which an agent's tools repeat those of its own checks that keep a path closed,
// and those on a path that a key of their own asks for.
Strings policy_own_tool_ids(const Policy *policy);
// Whether a key spells out a kind of check of the agent's tools, on a rule or on a path of the
// policy's own, and wants something of it. `prefix` is RULE_PREFIX or OWN_PREFIX.
bool expects_of_tools(const Expectation *entry, const char *prefix);

bool policy_key_matches(const char *pattern, const char *id);
// A rule's id may hold wildcards. In this copy, a key that is the id of a check names it alone.
// It lacks the waivers that name other machines than the policy's own.
const Policy *policy_applied_to(const Policy *policy, const Snapshot *snapshot);
// The entry for this id, from the highest layer that has one: the exact one, or else the longest
// glob. NULL if the policy has none.
const Expectation *policy_find(const Policy *policy, const char *id);
// The key that asks for this very rule, even if one such as "rule.deny_*" wins over it; or NULL.
const Expectation *policy_key_naming_rule(const Policy *policy, const char *id);
// For each expectation, whether any check of the snapshot matches it, and is no narrower rule.
const bool *policy_keys_used(const Policy *policy, const Snapshot *snapshot);
// The one that lasts longest, whether or not it has expired; or NULL.
const Waiver *policy_waiver(const Policy *policy, const char *id);
bool forbids_a_rule(const Expectation *entry);              // one that allows something
bool waiver_holds(const Waiver *waiver, const char *today); // false for NULL
bool waiver_has_expired(const Waiver *waiver, const char *today);
const char *policy_hash(const Policy *policy);
// A policy file that expects just what the snapshot observed.
const char *policy_pinned_to(const Snapshot *snapshot);
