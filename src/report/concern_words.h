// A concern in plain words, in the user's language.
#pragma once

#include "judge/concern.h"

// It names at most `most_things` paths, and counts the rest.
const char *concern_sentence(const Concern *concern, size_t most_things);
const char *concern_step(const Concern *concern, const JudgedRun *run);
// With a full stop.
const char *as_sentence(const char *text);
