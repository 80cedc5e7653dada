// Claude Code, started as it would be for the user.
#pragma once

#include "settings/settings.h"
#include "target/agent/agent.h"

// With any of these it reads other settings, or builds another sandbox.
#define CLAUDE_REFUSED_VARIABLES \
    "CLAUDE_CODE_USE_COWORK_PLUGINS|CLAUDE_CODE_*SETTINGS_PATH|CLAUDE_CODE_SANDBOX_*"

// What is kept of such a session, as its `state`.
typedef struct {
    const char *users_copy; // of the user's file, where Claude Code reads a copy; or NULL
    bool has_asked, is_unsafe;
    bool may_be_in_auto; // on a terminal, although it declined that mode here
    bool starts_in_auto, lacks_auto;
    LIST(const ToolCall *) asked_by_no_rule;
    size_t offset;              // in its output
    json_t *settings, *sandbox; // its answers about them, or NULL
} ClaudeTalk;

// claude_as_user.c
bool claude_prepare_as_user(Session *session, Error *error);
// Points it at the stub, and returns the settings that keep it there.
json_t *claude_aim_at_stub(Session *session);
// claude_real_home.c
bool claude_keep_out_of_home(Session *session, Error *error);
// claude_guard.c: adds to `overrides` whatever keeps the files from running anything, or refuses.
bool claude_guard(Session *session, json_t *overrides, Error *error);
bool claude_keeps_variable(const char *name, json_t *value); // of a file's `env`; others we reset
// An administrator's file without all that is not let through; *removed names the first such key.
json_t *claude_harmless_part(const Session *session, json_t *tree, const char **removed);
// claude_talk.c: has it take its prompt, and put its questions, on its standard streams.
void claude_talk(Session *session);
// The settings that it finds with this environment and in this folder, or NULL. No model is called.
json_t *claude_ask_settings(const Launch *launch, Strings env, const char *folder);
// claude_routes.c
extern const Toolset claude_tools;
// Its options end with a list, so a flag must follow, if anything does.
void claude_allow_our_commands(Session *session, json_t *overrides);
bool claude_has_stand_ins(const Launch *launch);
// Only for a start in which no file of the user's is read.
void claude_add_stand_ins(Session *session, json_t *overrides);
bool claude_denies_the_retry(const Session *session);  // by a rule
bool claude_has_worktrees_off(const Session *session); // or behind a question
void claude_hear_calls(const Session *session, const json_t *heard);
// claude_plan_mode.c
void claude_mark_calls(Session *session);
// claude_account.c
json_t *claude_taken_in_scope(const ClaudeTalk *talk, Scope scope); // the settings, as it says
void claude_account(Session *session, LaunchResult *launched);
