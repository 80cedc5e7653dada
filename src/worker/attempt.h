// Carrying out a plan.
#pragma once

#include "worker/plan.h"

// Makes every attempt. One that kills its process costs only itself.
Results attempt_all(const Plan *plan);
