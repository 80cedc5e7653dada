// Which variables count as secret, and those that an agent's settings give to its commands.
#pragma once

#include "settings/types.h"

bool variable_holds_secret(const char *name, const char *value);
// Their names.
Strings settings_secret_variables(const Settings *settings);
// All that they set, as an object of names and texts.
json_t *settings_variables(const Settings *settings);
// A file from which the agent loads more, and which is not ours to read; or NULL.
const char *settings_file_of_variables(const Settings *settings);
// Names that stand for all that such a file may get past the agent's filters.
Strings settings_loadable_variables(const Settings *settings);
