// A command that gates must never leave an earlier run's report to be read as its own.
#pragma once

#include "cmd/command.h"

// `words` are those after the command's name, which need not parse.
// Before the work, in case the process dies: each report that exists says that it is unfinished.
void reports_mark_unfinished(const Command *command, Strings words);
// After an error: each report says what it was.
void reports_mark_failed(const Command *command, Strings words, const char *cause);
