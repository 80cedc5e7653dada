// For the agents that have no switch to keep their settings from running programs, and so are given
// only what is known to be harmless.
#pragma once

#include "settings/key_paths.h"
#include "settings/settings.h"
#include "target/agent/agent.h"

// Defines find_NAME_settings, for a Target.
#define FIND_SETTINGS(name, dialect)                                                          \
    static bool find_##name##_settings(const char *project, Settings **found, Error *error) { \
        return settings_find(dialect, project, found, error);                                 \
    }

// An agent reads its administrator's files whatever we do. Refuses if one holds other than `keys`.
bool hold_managed_files(const Settings *settings, const char *keys, Error *error);
// Notes each of `keys` that the settings hold, as something that did not run.
void note_switched_off(const Settings *settings, const char *keys, SettingsAccount *account);
// The entry for one of the settings' files.
SettingsLayer *layer_of(const Settings *settings, const SettingsFile *file,
                        SettingsAccount *account);
