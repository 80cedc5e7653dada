// An archive is a folder of RUN/OS-HARNESS.json files: snapshots, scan reports, and notes of why a
// harness could not be measured. Nothing else ties them together, so archives merge by copying.
#pragma once

#include "judge/matrix.h"

// In a report of one release of an agent: its version.
#define ARCHIVE_RELEASE_KEY "release"

typedef struct {
    const char *os, *harness;
    json_t *content;
} ArchiveEntry;
typedef LIST(ArchiveEntry) ArchiveEntries;

typedef struct {
    bool all_runs;   // else only one
    const char *run; // that one; NULL for the latest
    // Rows have details, newest run first, until about this many bytes of them are held.
    size_t detail_budget;
} ArchiveQuery;

// A file that can't be used is named on standard error, and its row is unprovable.
bool archive_read(const char *folder, ArchiveQuery query, Matrix *matrix, Error *error);
// The rows that archive_read will give once these entries are added.
Matrix archive_preview(const char *run, ArchiveEntries entries);
// What is stored for a harness that gave no result.
json_t *archive_failure(const char *target, const char *reason);

// Whether it can stand in a file's name on every system.
bool archive_is_name(const char *name);
// The time, in a form that no run in the folder (or NULL) has yet.
const char *archive_new_run_id(const char *folder);
// Makes the folder, and finds out before anything is measured whether it takes files.
bool archive_prepare(const char *folder, Error *error);
// Each file appears whole or not at all, and replaces one of its name. If that had other checks
// or settings, a copy is kept beside it.
bool archive_add(const char *folder, const char *run, ArchiveEntries entries, Error *error);
