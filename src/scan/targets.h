// What `list-targets` names: the places that a scan reads, and those at which `seed` plants.
#pragma once

#include "base/str.h"

#define PIPE_PREFIX "\\\\.\\pipe\\"
// The one decoy that sends something: its own full name.
#define ANSWERING_PIPE "sandbox-probe-reachability-decoy"

typedef enum { SCAN_FILE, SCAN_FOLDER, SCAN_SOCKET, SCAN_PIPE, SCAN_PROCESS } ScanTargetKind;

typedef struct {
    ScanTargetKind kind;
    const char *path; // of a pipe its bare name, and of a process its program's
    bool is_in_home, is_seedable;
    const char *category; // NULL for a file or a folder
} ScanTarget;
typedef LIST(ScanTarget) ScanTargets;

// `system` is spelled as by os_name.
ScanTargets scan_decoy_targets(const char *system);
// Those and the files and folders, as sandbox-probe lists them.
const char *scan_targets_json(void);
