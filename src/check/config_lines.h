// The lines of other programs' configuration files.
#pragma once

#include "base/str.h"

// None for what is no plain file, since opening a FIFO would wait.
Strings config_lines(const char *path);
// With $NAME, ${NAME}, and a first ~ or ~USER filled in, each as `spell` writes it.
const char *config_expanded(const char *value, const char *home,
                            const char *(*spell)(const char *));
// The values of a key in one of git's files, from any section.
Strings git_values(Strings lines, const char *key);
