// Which agents this machine has, and which of them an audit can start.
#pragma once

#include "target/target.h"

// A program in PATH that is a coding agent, and no target of ours.
typedef struct {
    const char *name;
    Error failure;
} Stranger;
typedef LIST(Stranger) Strangers;

// The agents in PATH, and each runtime for which the user has settings.
Targets installed_targets(const char *project);
Strangers installed_strangers(void);
// False if the target can't start with the user's own settings.
bool can_audit(const Target *target, Error *why_not);
// False if its program is one of the project's files, which nobody has vouched for.
bool is_safe_to_start(const Target *target, const char *project, Error *why_not);
