// Changing a file of the user's: in one step, and only from the bytes that were seen in it.
#pragma once

#include "base/msg.h"

// NULL stands for no file. Where the file can't be read, it holds nothing that is asked about.
bool file_holds(const char *path, const Buf *bytes);
// Its mode stays, and so does a link to it. With NULL for `wanted` it is removed.
bool rewrite_file(const char *path, const Buf *expected, const Buf *wanted, Error *error);
