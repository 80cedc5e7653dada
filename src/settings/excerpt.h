// The part of an agent's settings that shapes its sandbox.
#pragma once

#include "settings/types.h"

json_t *settings_excerpt(const Settings *settings);
// The name of every key that we know, of any agent.
Strings settings_key_names(void);
