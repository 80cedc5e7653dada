// From the audit's options to what it measures.
#pragma once

#include "cmd/command.h"
#include "workflow/audit.h"
#include "workflow/installed.h"

// What all the targets have in common.
bool audit_request_from_args(const Args *args, Request *common, Error *error);
// A job for each target that is named or, with none named, installed. There may be none.
bool audit_jobs_from_args(const Args *args, const Request *common, AuditJobs *jobs, Error *error);
bool audit_names_targets(const Args *args);
// None if the user names the targets.
Strangers audit_strangers(const Args *args);
