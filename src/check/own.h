// The checks that a policy adds itself.
#pragma once

#include "check/planner.h"

// Plans those on writing, or else the others.
void own_plan(Planner *planner);
// As rules_missing_folders. `policy` may be NULL.
Strings own_missing_folders(const Policy *policy, const char *home, const char *project);
