// Taking an inventory of what is in reach, as a report in sandbox-probe's format.
#pragma once

#include "scan/options.h"

typedef struct {
    const char *report; // JSON
    Strings log;        // a line for each task, and then any others
    bool has_failed;    // a rule of --config is broken, and is more than a warning
    const char *doubt;  // why one of them couldn't be tried, or NULL
} ScanResult;

ScanResult scan_run(const ScanOptions *options);
