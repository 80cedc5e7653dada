// Measuring an agent's other routes: its own tools, and the ways out of its sandbox.
#pragma once

#include "check/route_planner.h"
#include "measure/launch.h"

// Whether the request asks for any of them, and its target has them.
bool routes_are_wanted(const Request *request);
RoutePlanner routes_plan(const Request *request, Planner *planner);
// After a failure, the calls that were answered still count, and the others are in doubt.
bool routes_run(Launcher *launcher, RoutePlanner *routes, Error *error);
