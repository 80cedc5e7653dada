// Loading what users keep: snapshots, policies and baselines.
#pragma once

#include "check/planner.h"
#include "io/input.h"
#include "judge/verdict.h"

#define PRESETS "self-basic|claude-srt|recommended"

bool snapshot_of_input(const Input *input, const json_t *json, Snapshot *snapshot, Error *error);
bool snapshot_load(const char *path, Snapshot *snapshot, Error *error);
// The same snapshot with only the probes that the selection takes.
Snapshot snapshot_selected(const Snapshot *snapshot, Selection selection);

const char *preset_text(const char *name);
// The recommended preset if `path` is NULL.
bool policy_load(const char *path, Policy *policy, Error *error);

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
