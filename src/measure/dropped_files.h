// The checks are planned from the settings as written, before the agent says which files it takes.
// This is what follows for them from a file that it drops.
#pragma once

#include "model/snapshot.h"
#include "settings/types.h"

bool is_dropped_file(const SettingsAccount *account, const char *name);
Strings files_awaiting_trust(const SettingsAccount *account);
void account_for_dropped_files(const Settings *settings, Snapshot *snapshot);
