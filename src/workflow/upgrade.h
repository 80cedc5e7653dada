// Auditing a release that isn't installed, with the installed one for its baseline.
#pragma once

#include "store/baseline_file.h"
#include "workflow/audit.h"

typedef struct {
    const char *release; // a version or a tag
    const char *cache;   // NULL for the user's
} Upgrade;

// In place of audit_measure, for one job. It sets the job's remark, and its problem if the two
// could not be compared.
void upgrade_measure(Upgrade upgrade, AuditJob *job, Baseline *installed);
