// A check for each rule in the user's own settings.
#pragma once

#include "check/planner.h"
#include "settings/settings.h"

// Call it after the catalogue is planned. `settings` may be NULL.
void rules_plan(Planner *planner, const Settings *settings);
