// Reading a policy.
#pragma once

#include "judge/policy.h"

// A key must match one of `known_ids`, unless it starts with "rule.".
bool policy_parse(const char *text, size_t length, const char *name, Strings known_ids,
                  Policy *policy, Error *error);
