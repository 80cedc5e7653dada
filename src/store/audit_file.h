// Reading the JSON report of `audit`, which holds a snapshot for each agent.
#pragma once

#include "store/snapshot_file.h"

typedef struct {
    const char *name;
    Snapshot snapshot;   // with no checks if the agent was not measured
    const char *failure; // why not, in English; or NULL
} SavedTarget;

// A text that the file lacks is NULL.
typedef struct {
    const char *label, *created, *machine_id;
    bool has_every_agent; // that is installed, rather than those that were named
    bool is_lone_snapshot;
    LIST(SavedTarget) targets;
} SavedAudit;

bool is_audit_report(const json_t *json);
// A lone snapshot reads as an audit of its one target.
bool audit_of_input(const Input *input, const json_t *json, SavedAudit *audit, Error *error);
// A snapshot, or one target's from an audit. `target` may be NULL if the file has only one.
bool snapshot_of_target(const Input *input, const json_t *json, const char *target,
                        Snapshot *snapshot, Error *error);
bool snapshot_load_target(const char *path, const char *target, Snapshot *snapshot, Error *error);
