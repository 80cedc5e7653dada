// Trials on the local ports and sockets that a policy or the settings name.
#pragma once

#include "check/planner.h"

// A decoy listens on the port of 127.0.0.1, unless something already does.
void plan_named_port(Planner *planner, int port);
// The same, and asks for it through any proxy, which is outside the sandbox.
void plan_shut_port(Planner *planner, int port);
// A decoy listens at the path, or at an @name. True if something real is there, and is tried.
bool plan_named_socket(Planner *planner, const char *path);
// Adds to the current check what the settings open of its kind.
void plan_openings(Planner *planner);
