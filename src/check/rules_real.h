// What a rule on files matches in the user's own folders.
#pragma once

#include "check/planner.h"
#include "check/rules_match.h"

// Plans a trial on each real match. A folder that matches is tried by a sample of its files.
// Returns the rule that had the last word on a match that was passed over, or NULL.
const Rule *plan_real_matches(Planner *planner, PathRules *rules, const PathRule *own);
