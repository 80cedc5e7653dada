// Copilot CLI's own tools, driven with -p: under ACP it applies no sandbox.
#pragma once

#include "target/agent/held_settings.h"

extern const Toolset copilot_tools;

// `given` has the user's settings that are in force, and is what the agent then gets.
bool copilot_prepare_routes(Session *session, json_t *given, Error *error);
void copilot_mark_calls(Session *session);
