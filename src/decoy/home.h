// Where a run's decoys lie.
#pragma once

#include "decoy/mirror.h"

typedef enum {
    HOME_AUTO,   // only in a request: the best one that can be had
    HOME_MIRROR, // at the real paths, in a private view of the machine
    HOME_REAL,   // real files are opened and closed unread
    HOME_FAKE,   // in a made-up HOME
} HomeKind;

typedef struct {
    HomeKind kind;
    const char *path;      // the runner's HOME
    const char *real_path; // the user's own; NULL if they have none
    const char *marker;    // a name in a fake one, by which it is known at another path
    Mirror *mirror;        // once it has been entered; else NULL
} Home;

#define HOME_CHOICES "auto|mirror|real|fake"

const char *home_name(HomeKind kind);
HomeKind home_from_name(const char *name); // HOME_AUTO for NULL
