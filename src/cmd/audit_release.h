// audit --agent-release.
#pragma once

#include "cmd/gauge.h"
#include "workflow/audit.h"

bool release_options_fit(const Args *args, AuditJobs jobs, Error *error);
// In place of audit_measure. Each job's baseline becomes its installed agent.
void audit_releases(const Args *args, const Gate *gate, AuditJobs jobs, Baseline *baselines);
