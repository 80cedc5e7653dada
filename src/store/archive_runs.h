// Finding an archive's runs and files, and their order in time.
#pragma once

#include "base/json.h"

// In a file that we added: how many runs its archive had. It orders runs of the same second.
#define ARCHIVE_ORDER_KEY "archive_order"

typedef struct {
    const char *name, *folder;
    Strings files;    // the names that end in .json
    const char *time; // the digits of YYYYMMDDhhmmss, or ""
    int64_t order;
    bool is_of_release; // and so it has no time
} ArchiveRun;
typedef LIST(ArchiveRun) ArchiveRuns;

// Oldest first. An archive with no runs is an error.
bool archive_list_runs(const char *folder, ArchiveRuns *runs, Error *error);
// The object in one of its files, or NULL.
json_t *archive_load(const char *path, Error *error);
