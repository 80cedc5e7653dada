// What is left to say of the routes once the agent has run: about the calls that were not made,
// the ways that are not tried, and which commands may run outside the sandbox.
#pragma once

#include "check/route_planner.h"
#include "target/target.h"

void routes_settle(RoutePlanner *routes, const Routes *said, const SettingsAccount *account);
