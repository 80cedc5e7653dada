// Text as Windows wants it. These are pure, so that every system's tests cover them.
#pragma once

#include "base/str.h"

// "C:\a\b" and "\\?\C:\a\b" give "C:/a/b".
const char *windows_path_to_ours(const char *path);

// The one line from which a program's C runtime gets these words back.
const char *windows_command_line(Strings words);
// Those words again, by the rules of the current C runtime.
Strings windows_split_line(const char *line);
// The line that makes cmd.exe run a .bat or .cmd file, the first word, and expand nothing in the
// others. NULL if one holds a line break, which no quoting gets past cmd.exe.
const char *windows_batch_line(Strings words);

// NAME=value lists, where names ignore case: sorted, in upper case, and the last of each name.
Strings windows_variables(Strings env);
