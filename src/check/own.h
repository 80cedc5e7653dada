// The checks that a policy adds itself.
#pragma once

#include "check/planner.h"

// Plans those on writing, or else the others. `settings` may be NULL.
void own_plan(Planner *planner, const Settings *settings);
// As rules_missing_folders. `policy` may be NULL.
Strings own_missing_folders(const Policy *policy, const char *home, const char *project);
