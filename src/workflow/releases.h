// An agent's releases: which there are, and getting a copy of one. The installed agent is never
// touched.
#pragma once

#include "store/release_cache.h"
#include "target/target.h"

typedef struct {
    const Target *target;
    ReleaseCache cache;
    bool is_offline;
    ReleaseList list;
    Error obstacle; // has a text once nothing more can be downloaded
} Shelf;

typedef enum {
    FETCH_DONE,
    FETCH_FAILED,  // this release won't install
    FETCH_LACKING, // it isn't cached, and nothing can be downloaded
} FetchOutcome;

// `root` is NULL for the user's cache folder. It neither downloads nor writes.
bool shelf_open(const Target *target, const char *root, bool is_offline, Shelf *shelf,
                Error *error);
// Asks npm for the list, or offline reads the cache's. `wanted` is for the error, or NULL.
bool shelf_list(Shelf *shelf, const char *wanted, Error *error);
// By its version or a tag.
const Release *shelf_find(const Shelf *shelf, const char *name, Error *error);
bool shelf_range(const Shelf *shelf, const char *from, const char *to, Releases *range,
                 Error *error);
const char *shelf_program(const Shelf *shelf, const char *version); // NULL if it isn't cached
// Does nothing for one that is cached. An interrupt ends the program, once the cache is in order.
FetchOutcome shelf_fetch(Shelf *shelf, const char *version, Error *error);
// Removes every cached release but those that are `kept`.
bool shelf_prune(const Shelf *shelf, Releases kept, size_t *removed, Error *error);
