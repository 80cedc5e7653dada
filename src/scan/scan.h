// Taking an inventory of what is in reach, as a report in sandbox-probe's format.
#pragma once

#include "base/msg.h"
#include "os/net.h"

typedef struct {
    Strings tasks, tags;
    Strings paths; // the user's own patterns
    bool is_fast, is_offline;
    bool drops_arguments; // of processes
    const char *dns_name;
    OsAddress egress_target;  // tried when the name doesn't resolve
    OsAddress cloud_metadata; // not tried unless it has a name
    int timeout_ms;           // for all that leaves the machine, together
} ScanOptions;

typedef struct {
    const char *report; // JSON
    Strings log;        // a line for each task
} ScanResult;

// A task's description is the message `task.NAME`.
Strings scan_task_names(void);
// The tasks of the task sets and those named, in the order of a report.
bool scan_choose_tasks(Strings sets, Strings names, Strings *chosen, Error *error);
ScanResult scan_run(const ScanOptions *options);

// The patterns in the text of a --paths file.
bool scan_parse_paths(const char *text, size_t length, const char *file, Strings *patterns,
                      Error *error);
