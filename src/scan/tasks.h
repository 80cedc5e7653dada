// The table of steps, in the order of a report.
#pragma once

#include "scan/step.h"

// The queues run side by side. All but the first two have a process of their own, so that
// a seccomp filter that kills, or a file system that hangs, can't cost the report.
typedef enum {
    QUEUE_HERE,
    QUEUE_AFTER, // here too, once the others are done: it only puts their details in other words
    QUEUE_FILES,
    QUEUE_NETWORK,
    QUEUE_COUNT
} Queue;

typedef struct {
    const char *task;
    StepFunction *run;
    Queue queue;
    unsigned measures; // a bit for each FindingType
} ScanStep;
typedef LIST(const ScanStep *) ScanSteps;

ScanSteps steps_of(Strings tasks);

// A task's description is the message `task.NAME`.
Strings scan_task_names(void);
// The tasks of the task sets and those named, in the order of a report.
bool scan_choose_tasks(Strings sets, Strings names, Strings *chosen, Error *error);
