// Gemini CLI's own tools, driven with -p. That uses the scheduler of a real session, whereas under
// ACP the edit tools skip the user's policies in auto_edit, and some commands ask before a denial.
#pragma once

#include "target/agent/held_settings.h"

#define GEMINI_SAFE_LINE "uname sandgauge"

extern const Toolset gemini_tools;

// What the start with the user's own settings has found. It is the session's state.
typedef struct {
    bool reads_project;
    bool loses_mode;    // it is started as untrusted, and so not in the user's approval mode
    const char *dotenv; // the file of the project's that it loads for the user, or NULL
} GeminiStart;

// Gives it the user's policies, and adds to `given` their settings about tools.
bool gemini_prepare_routes(Session *session, json_t *given, Error *error);
// Why it said that it drops this whole policy; no code if it did not.
Detail gemini_policy_rejection(const Session *session, const SettingsFile *policy);
// Adds our stand-ins for a server and a hook.
void gemini_add_stand_ins(const Routes *routes, json_t *given);

// gemini_decisions.c
void gemini_log_decisions(Session *session);
void gemini_mark_calls(Session *session);
void gemini_mark_by_log(Session *session, Buf log);
