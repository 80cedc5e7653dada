// A policy's key is a glob on ids, so "rule.deny_command:git push *" also matches the id of a rule
// that only denies "git push --force *". That rule must not pass for the one that is spelled.
#pragma once

#include "model/snapshot.h"

// For a check that the key matches.
bool is_narrower_than_key(const CheckResult *check, const char *key);
