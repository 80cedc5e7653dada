// What follows for a check from a call that was planned and then not sent.
#pragma once

#include "check/route_planner.h"

RouteObservation what_was_dropped(const RoutePlanner *routes, const RouteTrial *trial);
