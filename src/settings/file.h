// One settings file: parsing it, and its place among the others.
#pragma once

#include "io/input.h"
#include "settings/types.h"

// Fills in the file's text, tree and positions. Its dialect says whether JSON may have comments.
bool file_parse(Settings *settings, const Input *input, bool is_toml, SettingsFile *file,
                Error *error);
// Puts it after the files of its own scope and of weaker ones.
SettingsFile *file_insert(Settings *settings, SettingsFile file);
// Sets `merged`, from the files that the agent is expected to read.
void file_merge_all(Settings *settings);
