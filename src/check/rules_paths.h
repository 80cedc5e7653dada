// The trials of a rule on files.
#pragma once

#include "check/planner.h"
#include "check/rules_match.h"

void plan_path_rule(Planner *planner, PathRules *rules, const Rule *rule);
