// Reading a policy.
#pragma once

#include "judge/policy.h"

#define RECOMMENDED_PRESET "recommended"
#define PRESETS "self-basic|claude-srt|" RECOMMENDED_PRESET

// One file, without what it extends. A key must match one of `known_ids`, or be a rule's.
bool policy_parse(const char *text, size_t length, const char *name, Strings known_ids,
                  Policy *policy, Error *error);
// A file and all that it extends; the recommended preset if `path` is NULL.
bool policy_load(const char *path, Policy *policy, Error *error);
const char *preset_text(const char *name); // or NULL
