// What macOS says of a process's arguments and variables. Pure, so every system's tests cover it.
#pragma once

#include "base/str.h"

// The block of KERN_PROCARGS2 is a count, the program's path, padding, that many arguments, and
// then the variables. Adds each with its NUL. False if it ends before the last argument.
bool procargs_split(const char *block, size_t size, Buf *arguments, Buf *variables);
