// A check for each rule in the user's own settings.
#pragma once

#include "check/planner.h"
#include "settings/settings.h"

// Plans the rules on writing, or else the others. `settings` may be NULL here and below.
void rules_plan(Planner *planner, const Settings *settings);
// Adds the trials of every rule to the current check.
void rules_plan_trials(Planner *planner, const Settings *settings);
// The folders in which decoys would have to be made, for rules that name something missing.
Strings rules_missing_folders(const Settings *settings, const char *home, const char *project);
