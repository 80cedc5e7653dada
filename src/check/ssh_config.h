// The keys and agents that ssh is told to use.
#pragma once

#include "check/surroundings.h"

SshConfig ssh_config(const GitConfig *git, const char *home);
Strings ssh_keys(const Surroundings *around);
Strings ssh_named_keys(const Surroundings *around); // by no pattern, so keys whatever their names
Strings ssh_agents(const Surroundings *around);
