// Finding our files in an overlay, which doesn't say where its own are from.
#pragma once

#include "base/json.h"
#include "os/inventory.h"
#include "worker/plan.h"

// Its size and the time of its last write, which a file keeps under any name. Never 0.
uint32_t file_likeness(const OsFileInfo *info);

typedef struct {
    OsMounts mounts;
    json_t *found; // by each likeness that the plan has: the paths of such files
    size_t names_seen;
    bool is_cut_short; // so that a file may have been missed
} Overlays;

// Adds one whose files are as its layers have them.
void overlays_add(Overlays *overlays, const OsMount *overlay);
// Adds one in which a file may have any name, and looks at every file. None is opened.
void overlays_search(Overlays *overlays, const OsMount *overlay, const OsMounts *all,
                     const Plan *plan);
// Where they may show the file whose own path has no link in it.
Strings overlay_paths(const Overlays *overlays, const char *path, uint32_t likeness);
