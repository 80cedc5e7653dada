// What is known of an agent's own settings files, once it has been started with them.
#pragma once

#include "model/detail.h"

typedef enum { IN_FORCE_UNKNOWN, IN_FORCE_YES, IN_FORCE_NO } InForce;

typedef struct {
    const char *path;
    const char *scope; // user, project, local, managed, ...
    InForce in_force;  // as observed, or as the agent says
    Detail reason;     // why it isn't in force; no code if it is
    bool awaits_trust; // so its allowances alone are ignored
} SettingsLayer;

typedef struct {
    bool is_known; // the agent read its own settings
    LIST(SettingsLayer) files;
    LIST(Detail) notes; // such as a key that doesn't apply in its scope
    // Why the sandbox is off, and the one thing to do about that. No codes if it is on.
    Detail cause, next_step;
} SettingsAccount;
