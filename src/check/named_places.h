// What the $NAME at the start of a known place stands for.
#pragma once

#include "check/surroundings.h"

// Absolute patterns for one known place.
Strings named_patterns(const Surroundings *around, const char *pattern);
// Such as unix:///a and tcp://localhost:2375.
Strings docker_context_hosts(const Surroundings *around);
