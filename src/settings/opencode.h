// OpenCode's dialect. It has no sandbox: its rules bind its own tools, and the words of a command.
#pragma once

#include "settings/other_agents.h"

#define OPENCODE_PERMISSION_LAYER "$OPENCODE_PERMISSION"

// The folders that hold its agents and plugins, the weakest first.
Strings opencode_own_folders(const Settings *settings);
// The paths of its agents' Markdown files.
Strings opencode_agent_files(const Settings *settings);
bool opencode_defines_agent(const char *path, const char *text, const char *agent);

// Those keys of all layers that decide what a tool may do, merged as OpenCode merges them.
json_t *opencode_permissions(const Settings *settings);
// The agent that a session starts with, by those keys.
const char *opencode_default_agent(const json_t *permissions);
// What follows the home in a pattern that starts with it, or NULL.
const char *opencode_after_home(const char *pattern);
void opencode_add_built_in_rules(Settings *settings);
