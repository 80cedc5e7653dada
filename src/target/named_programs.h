// The programs that srt's settings, and Claude Code's `sandbox`, can name in place of their own.
#pragma once

#include "base/json.h"

// They would run outside the sandbox, and leaving them out would measure another sandbox. So this
// is false unless each is the very program that would be used anyway.
bool names_no_other_program(const json_t *sandbox, const char *workdir, Error *error);
// A later release may have more such keys. This is the first key that is not on the list of those
// let through, and that names a program or a file; or NULL.
const char *unknown_program_named(const json_t *sandbox, const char *workdir);
// The key that names such a program, or NULL. Unless `heeded` is NULL, only its keys count.
const char *other_program_named(const json_t *sandbox, const json_t *heeded);
// A `sandbox` that has each of these keys.
json_t *programs_that_lead_nowhere(void);
