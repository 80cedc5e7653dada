// Claude Code ignores a whole settings file for one bad value, and it is handed only a part of each
// file to measure. So it is first asked about the whole, in a copy that can run nothing.
#pragma once

#include "base/json.h"
#include "target/target.h"

typedef enum { FILE_TAKEN, FILE_DROPPED, FILE_IN_DOUBT } FileFate;

// `env` is the agent's environment, with no secret in it.
FileFate claude_try_file(const Launch *launch, Strings env, json_t *tree);
