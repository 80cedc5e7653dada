// Keys of settings by their dotted names, such as "security.toolSandboxing". A list of them is
// separated by spaces, and a key in it stands for all that is beneath it.
#pragma once

#include "settings/reader.h"

json_t *key_path_get(const json_t *tree, const char *key);
Node key_path_in(const SettingsFile *file, const char *key);
// In the strongest file that has it and is not passed over. With none, its value is NULL.
Node key_path_find(const Settings *settings, const char *key);
// A copy of `tree` with only these keys.
json_t *key_paths_copy(const json_t *tree, const char *keys);
// The first member of the file that is not among `keys`. With none, its value is NULL.
Node key_paths_other(const SettingsFile *file, const char *keys);
// Adds a rule like `rule` for each text in the list.
void key_path_add_rules(Reader *reader, Node list, Rule rule);
