// Running the user's own npm, with their configuration. Nothing else in this program downloads.
#pragma once

#include "model/release.h"
#include "target/target.h"

typedef enum {
    NPM_DONE,
    NPM_FAILED,   // for this release
    NPM_UNUSABLE, // for any: there is no npm, or no room
} NpmOutcome;

bool npm_list(const char *package, ReleaseList *list, Error *error);
// Into `folder`, which has a package.json. The error is only the cause.
NpmOutcome npm_install(const Target *target, const char *version, const char *folder, Error *error);
// The target's program in such a folder, or NULL.
const char *npm_program(const Target *target, const char *folder);
