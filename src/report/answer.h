// The short answer of an audit, as sentences that each format for people lays out.
#pragma once

#include "judge/audit.h"
#include "report/remarks.h"

typedef struct {
    Cell verdict;
    const char *cause;     // why the sandbox is off, or why nothing was measured; or NULL
    Strings findings;      // the worst first
    Remarks notes;         // ignored files and keys, waivers, the baseline
    const char *next_step; // or NULL
} Answer;

Answer answer_for(const Audit *audit, const AuditedTarget *target);
// What follows the answers: which home was used, and where the rest is.
Strings answer_closing(const Audit *audit);
// The text with ~ for the user's home.
const char *with_short_paths(const Audit *audit, const char *text);
