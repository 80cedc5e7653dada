// `fix --print managed`.
#pragma once

#include "workflow/fix_trial.h"

// Prints the text of an administrator's file. It is worked out and proven as the settings of a user
// who has none, so that it rests on nobody's own.
bool print_managed(Patient patient, const Fixes *wishes, Error *error);
