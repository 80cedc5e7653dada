// Copilot CLI with the user's own settings.
#pragma once

#include "target/agent/held_settings.h"

// The session's state.
typedef struct {
    const SettingsFile *file; // the user's settings.json, or NULL
    InForce in_force;         // as Copilot CLI itself says
    // With routes: what a session that the user sits at does, and -p does not.
    bool offers_bypass;  // it asks to go outside the sandbox, where -p refuses
    bool answers_itself; // a model, or autopilot, may answer in the user's stead
} CopilotStart;

// Fills its folder, `.copilot` in the session's home, but for the settings, which are returned.
json_t *copilot_take_own_settings(Session *session, Error *error);
const char *copilot_claim(const Model *model);
void copilot_account(Session *session, LaunchResult *launched);
// Has its sandbox show this folder, read-only.
void copilot_show_folder(json_t *given, const char *folder);
