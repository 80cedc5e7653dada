// The lines of other programs' configuration files.
#pragma once

#include "base/str.h"

// None for what is no plain file, since opening a FIFO would wait.
Strings config_lines(const char *path);
// The values of a key in one of git's files, from any section.
Strings git_values(Strings lines, const char *key);
