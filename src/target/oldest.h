// How far back in its releases each agent can be driven.
#pragma once

#include "target/target.h"

const char *target_oldest_release(const Target *target); // NULL if all can be
// False for an older one, with what it lacks.
bool target_drives_release(const Target *target, const char *version, Error *why_not);
