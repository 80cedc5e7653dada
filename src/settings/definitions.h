// The files that each define one of an agent's subagents, skills or plugins.
#pragma once

#include "base/str.h"

enum { ANY_DEPTH = 16 };

// Those whose names match, down to `depth` folders below this one. Links are followed.
Strings definitions_in(const char *folder, const char *globs, size_t depth);
// What surely stands after a key, with a space between a list's items; or NULL.
const char *front_matter_text(const char *text, const char *key);
// With this value, or with any if that is NULL. In doubt it says yes.
bool front_matter_has(const char *text, const char *key, const char *value);
// In the table `key`, under a glob that matches `inner`.
bool front_matter_may_have_table(const char *text, const char *key, const char *inner);
