// The lines of other programs' configuration files.
#pragma once

#include "base/str.h"

// None for what is no plain file, since opening a FIFO would wait.
Strings config_lines(const char *path);
// As ~ann/key does, unless ann is the user. We don't look such a home up.
bool names_other_home(const char *value);
// The values of a key in one of git's files, from any section.
Strings git_values(Strings lines, const char *key);
