// A system's own services, which do for a command what it may not do itself.
#pragma once

#include "check/planner.h"

typedef struct {
    const char *system; // as os_name has it
    const char *checks; // globs of ids, separated by '|'
    const char *name;
    const char *detail;   // its code, for when the service is in reach
    bool is_only_a_doubt; // it may still refuse, and we don't ask it
} Service;
typedef LIST(Service) Services;

Services services_for(const char *system, const char *check);
// Adds a look-up of each to the current check. It sends the service nothing.
void services_plan(Planner *planner);
