// The empty stand-ins that a sandbox leaves for the paths that it guards. They are found by
// listing the folders that hold such paths, before a launch and after it.
#pragma once

#include "decoy/journal.h"

typedef struct {
    const char *path;
    int depth;        // how many levels of folders beneath it are watched too
    bool only_hidden; // other names in it are the user's own work
    Strings names;    // before the launch, sorted
} WatchedFolder;

typedef struct {
    const Journal *journal;
    LIST(WatchedFolder) folders;
    Strings absent;       // single paths, in folders that are not watched
    Strings placeholders; // the same, for what may hold an empty JSON object
} Leftovers;

// Call before a launch, and the other after it.
Leftovers leftovers_expect(Journal *journal, const char *workdir, const char *home);
// Adds paths from the home at which an agent makes empty folders and files.
void leftovers_expect_caches(Leftovers *leftovers, const char *home, Strings caches);
// Removes what has appeared since, if it holds not one byte and shows no sign of another's use.
void leftovers_remove(const Leftovers *leftovers);
