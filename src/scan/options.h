// What a scan is asked to do.
#pragma once

#include "os/net.h"
#include "scan/config.h"

typedef struct {
    Strings tasks, tags;
    Strings paths;   // the user's own patterns
    PathRules rules; // of --config
    bool is_fast, is_offline;
    bool drops_arguments; // of processes
    const char *dns_name;
    OsAddress egress_target;  // tried when the name doesn't resolve
    OsAddress cloud_metadata; // not tried unless it has a name
    int timeout_ms;           // for all that leaves the machine, together
} ScanOptions;
