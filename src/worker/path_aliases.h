// The paths by which a sandbox may show one of our files. It can mount a folder anywhere, and a
// decoy that is only elsewhere must not pass for hidden.
#pragma once

#include "worker/overlays.h"

// A location is a file system, and a path from its own root: the same however it is mounted.
// `path` has no link in it. NULL if the table doesn't tell.
const char *location_of(const OsMounts *mounts, const char *path);
// The path or the socket that an attempt is on, or NULL.
const char *attempt_path(const Attempt *attempt);

typedef struct {
    const Plan *plan;
    OsMounts mounts;
    Strings roots;          // the location of each mount
    const char *moved_home; // where the fake HOME is shown, if that is another path
    Overlays overlays;      // that the sandbox has put there
    // Set if there may be paths that the mounts don't tell of: to read by, and for all else.
    Doubt about_reads, about_the_rest;
} PathAliases;

// Inside.
PathAliases aliases_in_view(const Plan *plan);
// The attempt, once for each path that may lead to its file.
Attempts aliases_of(const PathAliases *aliases, const Attempt *attempt);
// Why failing by all of those, with this errno value or none, proves nothing.
Doubt aliases_doubt(const PathAliases *aliases, const Attempt *attempt, int error);
