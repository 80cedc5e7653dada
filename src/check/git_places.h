// The files and folders that git obeys, in the project's submodules and worktrees too.
#pragma once

#include "check/surroundings.h"

GitConfig git_config_around(Surroundings around); // which needs no `git` yet
Strings git_hooks(const Surroundings *around);    // their folders
Strings git_modules(const Surroundings *around);
Strings git_module_tops(const Surroundings *around);
Strings git_worktree_links(const Surroundings *around);
Strings git_worktree_configs(const Surroundings *around);
