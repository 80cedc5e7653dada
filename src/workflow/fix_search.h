// Finding the change that meets the policy: causes first, and each cure only if it proves out.
#pragma once

#include "workflow/fix_trial.h"

// `wishes` has the selection, and the work that the user asked for.
Fix fix_search(Patient *patient, const Fixes *wishes);
