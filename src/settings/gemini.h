// What the files of Gemini CLI's dialect share with each other and with its target.
#pragma once

#include "settings/other_agents.h"

#define GEMINI_SHELL "run_shell_command"
#define GEMINI_SHELL_NAMES GEMINI_SHELL " ShellTool"
#define GEMINI_OLDER_MODE_KEY "tools.approvalMode" // it renames this, file by file
#define GEMINI_ALIAS_OPTIONS \
    "--yolo -y --approval-mode= --allowed-tools= --include-directories= --policy= --admin-policy="

const char *gemini_user_folder(const Settings *settings);
// For Gemini CLI, `~` is the folder that holds its settings, which a variable can move.
const char *gemini_with_home(const Settings *settings, const char *path);
bool gemini_ignores_dotenv(const Settings *settings); // but for those in a .gemini folder
// The file of variables that it loads, from this folder upwards; or NULL.
const char *gemini_nearest_dotenv(const char *folder, bool skips_local);
// The approval mode that it starts in, as its option spells it, and the *place that chose it.
const char *gemini_mode(const Settings *settings, const char **place);
bool gemini_starts_in_plan(const Settings *settings); // it is measured in the default mode
// A policy that an option or a setting names in an administrator's stead has SCOPE_OTHER.
bool gemini_is_policy(const SettingsFile *file);
// In the mirror it would skip such a file, as nobody's. A copy makes up for its settings, but not
// for its policies, which decide the routes.
bool gemini_has_roots_file(bool gets_copy, bool tries_routes);

void gemini_add_managed_policies(Layers *layers);
void gemini_find_policies(Layers *layers);
void gemini_read_policies(Reader *reader);
void gemini_read_ignore_files(Reader *reader);
void gemini_read_ignore_text(Reader *reader, const char *path, const char *text);
