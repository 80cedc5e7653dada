// Running the steps, side by side and each out of the others' harm.
#pragma once

#include "scan/tasks.h"

// An outcome for each step.
StepResult *run_steps(const Scan *scan, ScanSteps steps);
