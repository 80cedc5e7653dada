// Carrying out planned checks: the control, the attempt, the confirmation, and the answer.
#pragma once

#include "measure/launch.h"

// Each also notes the mechanisms that were seen from inside.
bool trials_run(Launcher *launcher, Planner *planner, Snapshot *snapshot, Error *error);
void trials_run_here(const Request *request, Planner *planner, Snapshot *snapshot);

CheckResult trials_answer(const PlannedCheck *check);
Redo trials_redo(const Target *target, const Planner *planner, const PlannedCheck *check);
