// Whether everyday work still succeeds.
#pragma once

#include "check/catalogue.h"

// Call it last: git must be told which files in the project are decoys.
void work_plan(Planner *planner);
