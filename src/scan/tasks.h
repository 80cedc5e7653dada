// The table of steps, in the order of a report.
#pragma once

#include "scan/step.h"

// The lanes run side by side. In all but the first each step has a process of its own, so that a
// seccomp filter that kills, or a file system that hangs, can't cost the report.
typedef enum { LANE_HERE, LANE_FILES, LANE_NETWORK, LANE_TCP, LANE_PROCESSES, LANE_COUNT } Lane;

typedef struct {
    const char *task;
    StepFunction *run;
    Lane lane;
    unsigned measures; // a bit for each FindingType
} Step;
typedef LIST(const Step *) Steps;

Steps steps_of(Strings tasks);
