// The paths or variables that a cure should name.
#pragma once

#include "model/catalogue.h"

Strings usual_subjects(const CheckInfo *check);
// What any cure that names these subjects costs: the end of a `cure.cost.` key, or NULL.
const char *cost_for(const CheckInfo *check, Strings subjects);
// Those that this result's evidence shows in reach (or, of what must work, out of reach), or else
// the usual ones.
Strings reached_subjects(const CheckInfo *check, const CheckResult *result);
