#pragma once

#include "base/str.h"

// The hunks of a unified diff, with no file names above them. Empty if the texts are the same.
const char *line_diff(const char *before, const char *after);
