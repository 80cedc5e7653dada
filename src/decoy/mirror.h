// The mirror: a private view of the machine, in which changes to the home and the project go to
// memory, and whose network has no link to anything.
#pragma once

#include "decoy/stand_in.h"
#include "os/inventory.h"

typedef struct {
    const char *folder;
    OsFd beneath;
    bool was_writable;
} Cover;

typedef struct {
    bool has_own_network;
    OsMounts host_mounts; // from before we entered
    LIST(Cover) covers;
    const char *shelf;        // for decoys that are mounted in their places; NULL until one is
    uint64_t bytes_copied;    // to memory, since their files are opened for writing
    bool is_closed_to_writes; // so that no real file anywhere can change
    StandIn stand_in;
} Mirror;

// Covers `folders`, and those of `wished` that it can; all have no link in them. On failure,
// *reason is the end of a `home_reason.` key, and this process is good for nothing else.
bool mirror_enter(Mirror *mirror, Strings folders, Strings wished, const char **reason);
// The cover that holds this path, which has no link in it; or NULL.
const Cover *mirror_cover_of(const Mirror *mirror, const char *path);
// Covers the temporary folders and `stage_parent` (or NULL) too, and makes the rest read-only.
void mirror_close_to_writes(Mirror *mirror, const char *stage_parent);
// Call once all is planted.
int mirror_finish(Mirror *mirror, const char *private_path);
