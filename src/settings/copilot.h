// What the files of Copilot CLI's dialect share with each other and with its target.
#pragma once

#include "settings/other_agents.h"

#define COPILOT_APPROVALS "permissions-config.json"
#define COPILOT_ALIAS_OPTIONS                                                                      \
    "--allow-all --yolo --allow-all-tools --allow-all-paths --allow-all-urls --disallow-temp-dir " \
    "--add-dir= --allow-tool=... --deny-tool=... --allow-url=... --deny-url=... "                  \
    "--available-tools=... --excluded-tools=..."

// The user's file of this name, or NULL.
const SettingsFile *copilot_users_file(const Settings *settings, const char *name);
// In the mirror such a file seems to be nobody's. Copilot CLI then sets it aside for the strictest
// settings that it has, with the sandbox on.
bool copilot_has_roots_file(bool reads_own_settings, bool tries_routes);
// The rules in the user's saved approvals and skills, and in an alias as alias_node gives it.
void copilot_read_permissions(Reader *reader, Node alias);
