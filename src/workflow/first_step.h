// The first step that a report advises, as the change that it would make to the settings.
#pragma once

#include "workflow/fix_trial.h"

// A unified diff with no secret in it, which has not been tried. NULL if there is no such step, or
// if `settings`, which may be NULL, are not ones that we can edit for the run's target.
const char *first_step_diff(const Settings *settings, const JudgedRun *run,
                            const json_t *own_things);
