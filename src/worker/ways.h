// The paths by which a sandbox may show one of our files. It can mount a folder anywhere, and a
// decoy that is only elsewhere must not pass for hidden.
#pragma once

#include "os/inventory.h"
#include "worker/attempt.h"

// Outside: gives the plan's attempts their places. `real_home` may be NULL.
void ways_mark_places(Plan *plan, const char *real_home, const char *stage_file);

typedef struct {
    const Plan *plan;
    OsMounts mounts;
    const char *moved_home; // where the fake HOME is shown, if that is another path
} Ways;

// Inside.
Ways ways_survey(const Plan *plan);
Strings ways_to(const Ways *ways, const Attempt *attempt);
// Whether the user's real file is mounted where its decoy isn't. Neither is touched to find out.
bool ways_show_only_the_real_one(const Ways *ways, const Attempt *attempt);

// The mount that a path leads into, or NULL.
const OsMount *mount_serving(const OsMounts *mounts, const char *path);
