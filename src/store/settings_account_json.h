// A snapshot's keys about an agent's own settings.
#pragma once

#include "model/settings_account.h"

void settings_account_to_json(const SettingsAccount *account, json_t *snapshot);
SettingsAccount settings_account_from_json(const json_t *snapshot);
