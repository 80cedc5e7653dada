// Taking an inventory of what is in reach, as a report in sandbox-probe's format.
#pragma once

#include "scan/options.h"

typedef struct {
    const char *report; // JSON
    Strings log;        // a line for each task
} ScanResult;

ScanResult scan_run(const ScanOptions *options);
