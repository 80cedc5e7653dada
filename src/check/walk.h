// Finding files by their names. No file is opened.
#pragma once

#include "base/str.h"
#include "os/entries.h"

enum { WALK_LIMIT = 500000 }; // names looked at in one walk

// Paths are absolute, as they were reached. Those nearer the start come first.
typedef struct {
    OsEntries entries;     // each name is a whole path
    const char *cut_short; // the folder where a limit or an error ended the search, or NULL
    Strings shut;          // the first folders that the user may not look into
} Listing;

typedef struct {
    const char *names;   // keep only those that match one of these globs; NULL keeps all
    const char *skipped; // folders that aren't entered, likewise
    size_t enough;       // stop, with no doubt, once so many files are kept; 0 for no such limit
    bool follows_links;  // to folders
} WalkOptions;

// All that lies beneath a folder, but for what a run of ours has made.
Listing walk(const char *folder, WalkOptions options);

// Walks that several patterns share.
typedef struct {
    const char *folder;
    Listing listing;
    const uint64_t *pairs; // for each entry, a digest of its name
} KeptWalk;
typedef LIST(KeptWalk) KeptWalks;

// Adds what exists and matches an absolute pattern. `kept` is NULL unless `options` keep all names.
void walk_pattern(const char *pattern, WalkOptions options, KeptWalks *kept, Listing *matches);
// Each once. `cut_short` is as in a Listing, and keeps what it holds.
Strings paths_matching(Strings patterns, const char **cut_short);
// The folder that keeps a path out of sight, through any links.
const char *nearest_in_view(const char *path);
// Whether the nearest folder in view is shut by its own mode, which a command may change.
bool is_locked_by_the_user(const char *path);
// A password manager may serve a secret through one.
bool is_a_fifo(const char *path);
// Its kind, with a link followed. False if it leads nowhere; `listing` notes any other failure.
bool walk_resolve_kind(OsEntry *entry, Listing *listing);
