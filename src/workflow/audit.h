// Measuring agents as they would start in one folder, each with its own settings.
#pragma once

#include "workflow/batch.h"

typedef struct {
    Request request;        // with its target, and the project as its work folder
    Strings settings_files; // for a runtime, in place of its own

    // Afterwards it has one of these.
    Snapshot *snapshot;
    Error failure;
    // For a release that isn't installed: how it compares, and why it couldn't be compared.
    const char *remark, *problem;
} AuditJob;
typedef LIST(AuditJob) AuditJobs;

// A job that has a failure already is left as it is. `language` is that of the failures.
void audit_measure(AuditJobs jobs, Language language);
// An object whose keys are the paths and variables that were reached and are no mere decoys.
json_t *audit_own_things(const Snapshot *snapshot, const char *project);
bool audit_uses_our_profile(const AuditJob *job); // a runtime with no settings of the user's
