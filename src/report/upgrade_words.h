// What installing a release would change. The bisection has the installed copy, if there is one,
// and then that release.
#pragma once

#include "judge/bisection.h"

const char *upgrade_remark(const Bisection *pair);
const char *upgrade_problem(const Bisection *pair); // why that can't be told, or NULL
