// The programs that srt's settings, and Claude Code's `sandbox`, can name in place of their own.
#pragma once

#include "base/json.h"

// They would run outside the sandbox, and leaving them out would measure another sandbox. So this
// is false unless each is the very program that would be used anyway.
bool names_no_other_program(const json_t *sandbox, Error *error);
