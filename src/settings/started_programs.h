// Whether settings have an agent start a program, in the shapes that several agents share.
#pragma once

#include "settings/types.h"

// Servers by name. One that is reached by its address starts nothing here.
bool starts_local_server(json_t *servers);
// Lists of hooks by event.
bool holds_hook(json_t *events);
// Notes a file that turns on one of the plugins under `key`, which may bring either.
void note_plugins(Settings *settings, const char *key);
// Notes a subagent under `folder`/agents that has its own hooks, or its own servers under `key`.
void note_subagents(Settings *settings, const char *folder, const char *key);
