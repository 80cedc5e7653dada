// What the commands that judge share: their options, and the way from a snapshot to a report.
#pragma once

#include "cmd/request_options.h"
#include "judge/verdict.h"
#include "store/baseline_file.h"

extern const Option judging_options[], report_options[];

// How the user asked for runs to be judged. It must outlive them.
typedef struct {
    Policy policy, recommended;
    const char *baseline_folder; // or NULL
    bool updates_baseline, exits_zero;
    JudgedRun model; // the options that each run starts from
} Gate;

// These two come before measuring, so that bad input costs no measurement.
bool gate_from_args(const Args *args, Gate *gate, Error *error);
bool gate_load_baseline(const Gate *gate, const char *target, Baseline *baseline, Error *error);
// Judges a snapshot and keeps the baseline. It sets the snapshot's policy_hash.
JudgedRun gate_judge(const Gate *gate, Snapshot *snapshot, const Baseline *baseline);
// Sets the error for a run that is incomplete.
Status gate_status(const Gate *gate, const JudgedRun *run, Error *error);

// Measures, or with `replayed` takes that in place of a measurement; then judges and reports.
Status gauge(const Args *args, const Request *request, const Snapshot *replayed, Error *error);
