// Reading a policy.
#pragma once

#include "judge/policy.h"

// A key must match one of `known_ids`, unless it starts with "rule.".
bool policy_parse(const char *text, size_t length, const char *name, Strings known_ids,
                  Policy *policy, Error *error);

#define PRESETS "self-basic|claude-srt|recommended"

const char *preset_text(const char *name); // or NULL
// The recommended preset if `path` is NULL.
bool policy_load(const char *path, Policy *policy, Error *error);
