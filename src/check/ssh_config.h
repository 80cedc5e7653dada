// What ssh is told to use, by its own configuration and by git's command for it.
#pragma once

#include "check/surroundings.h"

Strings ssh_included_files(const Surroundings *around); // its configuration, which is no key
Strings ssh_keys(const Surroundings *around);
Strings ssh_named_keys(const Surroundings *around); // by no pattern, so keys whatever their names
Strings ssh_agents(const Surroundings *around);
