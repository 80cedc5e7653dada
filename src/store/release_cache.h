// The releases of one agent, installed side by side. Each is a folder named for its version, which
// appears and goes in one step, so reading needs no lock and works in a read-only cache.
#pragma once

#include "model/release.h"
#include "os/os.h"

typedef struct {
    const char *folder; // absolute; it may not exist yet
} ReleaseCache;

// `root` is NULL for the user's cache folder.
bool cache_locate(const char *root, const char *agent, ReleaseCache *cache, Error *error);
const char *cache_find(ReleaseCache cache, const char *version); // its folder, or NULL
Strings cache_versions(ReleaseCache cache);
// False if there is none, or it is damaged.
bool cache_read_list(ReleaseCache cache, ReleaseList *list);

// The rest return 0 or a negative errno value. All that follow this one need the lock that it
// takes. It waits for another process, and then clears away what a killed one left.
int cache_lock(ReleaseCache cache, OsFd *lock);
// A new folder, for npm to install in.
int cache_begin_draft(ReleaseCache cache, const char **draft);
int cache_keep_draft(ReleaseCache cache, const char *version);
int cache_drop_draft(ReleaseCache cache);
int cache_remove(ReleaseCache cache, const char *version);
int cache_write_list(ReleaseCache cache, const ReleaseList *list);
