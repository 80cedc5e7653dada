// What the steps of a scan are given, and what they hand back. A task is one step or several.
#pragma once

#include <stdatomic.h>

#include "judge/scan_report.h"
#include "scan/options.h"
#include "scan/runtime.h"
#include "scan/storage.h"

typedef struct {
    const ScanOptions *options;
    Strings homes;            // $HOME and the account's, if they differ
    const char *project;      // the current folder; "." if its full name doesn't lead there
    const char *project_name; // its full name all the same, if the system tells
    OsMounts mounts;
    OsIds pids;                  // taken before the scan has children of its own
    atomic_size_t *pids_claimed; // how many, in memory that the queues share; or NULL
    int mounts_error, pids_error;
    int64_t own_pid;
    RuntimeFacts facts;
    const json_t *details; // of all the other steps, for those in QUEUE_AFTER
} Scan;

// From best to worst.
typedef enum {
    STEP_MEASURED,
    STEP_SKIPPED,
    STEP_UNSUPPORTED,
    STEP_REFUSED,
    STEP_FAILED
} StepStatus;

typedef struct {
    StepStatus status;
    const char *reason; // unless it measured
    Strings findings;   // as text, which is a tenth of the size of a tree
    json_t *details;
    bool is_moot; // it had nothing to measure, which is no fault. Only in a step that runs here
} StepResult;

typedef void StepFunction(const Scan *scan, StepResult *step_result);

StepFunction step_writable, step_readable, step_egress, step_tcp, step_udp, step_proxy,
    step_sockets, step_older_processes, step_newer_processes, step_user, step_hostname,
    step_environment, step_sandbox, step_mounts, step_ps_all, step_ps_parent, step_ps_single,
    step_ephemeral, step_listeners, step_port_status, step_pipes, step_secret_variables,
    step_config;

RuntimeFacts gather_runtime_facts(const Scan *scan);
// Memory is private only where a sandbox may have mounted it: on a host it is the host's.
Storage storage_here(const Scan *scan, Storage storage);

// A finding as it stands in a report's list.
const char *finding_text(const FindingKind *kind, json_t *value);
void step_add(StepResult *step_result, FindingType type, json_t *value);
// Each keeps the worst status and its first reason. What was found stays.
void step_worsen(StepResult *step_result, StepStatus status, const char *reason);
void step_could_not_look(StepResult *step_result, const char *path, int error);
// Records an attempt's result in `entry` under `key`, and is true if it worked. An error that is
// neither yes nor no leaves the step failed.
bool step_attempt(StepResult *step_result, const char *item, int result, json_t *entry,
                  const char *key);

// Whether an error says "no", rather than "can't tell".
bool is_refusal(int error);
bool is_denial(int error); // a refusal for lack of permission
// sandbox-probe's word for what an attempt to connect came to.
const char *outcome_name(int result);
// Sorts, and drops repeats.
void strings_sort_unique(Strings *list);
