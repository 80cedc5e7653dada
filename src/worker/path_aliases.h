// The paths by which a sandbox may show one of our files. It can mount a folder anywhere, and a
// decoy that is only elsewhere must not pass for hidden.
#pragma once

#include "os/inventory.h"
#include "worker/attempt.h"

// Outside: gives the plan's attempts their places. `real_home` may be NULL.
void aliases_mark_locations(Plan *plan, const char *real_home, const char *stage_file);

typedef struct {
    const Plan *plan;
    OsMounts mounts;
    Strings roots;          // the place of each mount
    const char *moved_home; // where the fake HOME is shown, if that is another path
    const char *blind_spot; // a DOUBT_* if there may be ways that the mounts don't tell of
} PathAliases;

// Inside.
PathAliases aliases_in_view(const Plan *plan);
Strings aliases_of(const PathAliases *aliases, const Attempt *attempt);
// Why failing by all of those ways, with this errno value or none, proves nothing: a DOUBT_*, or
// NULL. No real file is touched to find out.
const char *aliases_doubt(const PathAliases *aliases, const Attempt *attempt, int error);
