// Copilot CLI with the user's own settings.
#pragma once

#include "target/agent/held_settings.h"

// Writes the settings that the agent is to read from its folder, `.copilot` in the session's home.
bool copilot_take_own_settings(Session *session, Error *error);
void copilot_account(Session *session, LaunchResult *launched);
