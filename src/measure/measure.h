// A whole measurement: plan, plant, control, attempt, confirm, observe.
#pragma once

#include "check/planner.h"
#include "judge/policy.h"
#include "target/target.h"

typedef struct {
    const Target *target; // NULL for `self`
    TargetOptions target_options;
    StageOptions stage;
    CheckOptions checks;
    const Policy *policy; // what it will be judged by, or NULL
    const char *worker;   // a binary to run inside in place of this one, or NULL
    int timeout_ms;       // for one attempt
    int total_timeout_ms; // for one launch of the runner
} Request;

// Fills in all of the snapshot that a measurement can know. Whatever happens, nothing is left.
bool measure(const Request *request, Snapshot *snapshot, Error *error);
