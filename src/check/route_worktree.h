// What commands get past once Claude Code has entered a worktree. That is not tried, since it would
// make a branch.
#pragma once

#include "check/route_planner.h"

// Whether what keeps commands from `path` may not hold there.
bool may_open_in_worktree(RoutePlanner *routes, const char *path, Access access);
