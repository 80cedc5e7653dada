// "Did you mean" for near-miss names.
#pragma once

#include "base/str.h"

// The candidate that `word` is a likely slip for, or NULL.
const char *suggest_nearest(const char *word, Strings candidates);
// A cure to end an error with: the likely candidate, or else all of them.
const char *suggest_cure(const char *word, Strings candidates);
// The same, with `otherwise` in place of a list that would be too long.
const char *suggest_cure_or(const char *word, Strings candidates, const char *otherwise);
