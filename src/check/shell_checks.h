// Planning all that a shell command is to try.
#pragma once

#include "check/planner.h"
#include "settings/types.h"

// The checks that the planner's selection takes, in the order of the report. `settings` may be
// NULL.
void plan_shell_checks(Planner *planner, const Settings *settings);
