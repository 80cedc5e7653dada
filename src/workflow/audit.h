// Measuring agents as they would start in one folder, each with its own settings.
#pragma once

#include "workflow/batch.h"

typedef struct {
    Request request;        // with its target, and the project as its work folder
    Strings settings_files; // for a runtime, in place of its own

    // Afterwards it has one of these.
    Snapshot *snapshot;
    Error failure;
} AuditJob;
typedef LIST(AuditJob) AuditJobs;

// The agents that are installed, and each runtime for which the user has settings.
Targets audit_find_targets(const char *project);
// A job that has a failure already is left as it is.
void audit_measure(AuditJobs jobs);
