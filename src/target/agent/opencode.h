// The parts of driving OpenCode.
#pragma once

#include "target/agent/no_sandbox.h"

// Keeps it from the plugins around its folder. For routes, it also makes the user's project its
// project, and leaves in session->state the folder to go to, if that takes one.
bool opencode_fence_in(Session *session, Error *error);
// Adds the user's rules to `config`, with an exception for the routes' own lines.
bool opencode_give_rules(const Session *session, json_t *config, Error *error);
// Whether the user's settings take away the whole of this permission.
bool opencode_denies_all(const Settings *settings, const char *permission);
