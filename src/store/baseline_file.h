// A baseline is the snapshot that a folder keeps for a target.
#pragma once

#include "model/selection.h"

typedef struct {
    const char *path; // NULL without --baseline
    bool exists;
    Snapshot snapshot;
} Baseline;

// One that is there but can't be read is an error, so that it is never overwritten.
bool baseline_load(const char *folder, const char *target, Baseline *baseline, Error *error);
// Saves the first one, or with `update` replaces it. Checks that the selection left out keep
// their old results. *remark says what was done, if anything.
bool baseline_keep(const Baseline *baseline, const Snapshot *snapshot, Selection selection,
                   bool update, const char **remark, Error *error);
