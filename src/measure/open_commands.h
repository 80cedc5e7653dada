// The commands that leave the sandbox unasked, or may. A gate sees a new one though the check was
// open before.
#pragma once

#include "check/route_planner.h"
#include "target/target.h"

json_t *open_commands(const RoutePlanner *routes, const Routes *said,
                      const SettingsAccount *account, const RouteCheck *check);
