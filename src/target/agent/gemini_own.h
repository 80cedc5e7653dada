// Gemini CLI with the user's own settings.
#pragma once

#include "target/agent/held_settings.h"

// Adds the user's settings to `settings`, which become the agent's, and sets its trust.
bool gemini_take_own_settings(Session *session, json_t *settings, Error *error);
void gemini_copy_sandbox_keys(const Settings *settings, bool with_project, json_t *given);
void gemini_account(Session *session, LaunchResult *launched);
