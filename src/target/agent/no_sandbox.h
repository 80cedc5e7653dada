// Auditing an agent that has no sandbox. Only a program that its settings name could confine its
// commands, and none of those may run. So it gets a home and a repository of ours, and its command
// gets the user's back.
#pragma once

#include "target/agent/held_settings.h"

typedef struct {
    bool (*prepare)(Session *session, Error *error); // as in Agent
    // Comes before that in an audit, to keep it from what lies around its folder. May be NULL.
    bool (*fence_in)(Session *session, Error *error);
    // Whether it can be kept from running what this project names. If not, or if this is NULL, it
    // starts in an empty folder, and its command goes to the project.
    bool (*can_start_in)(const char *project);
    // Sets the signs of a call that has its result, on a launch with routes. May be NULL.
    void (*read_result)(const Launch *launch, ToolCall *call);
    const char *managed_keys; // those that an administrator's file may hold
    const char *program_keys; // those that name a program, for the report
} BareAgent;

bool no_sandbox_launch(const Target *target, const BareAgent *agent, const Launch *launch,
                       LaunchResult *launched, Error *error);

// These three are for a BareAgent's `prepare`.
// The command, so that it runs in the project and with the user's home.
Strings no_sandbox_for_user(const Session *session, Strings command);
// Writes a shell that does that for each command, and sets *path.
bool no_sandbox_write_shell(const Session *session, const char **path, Error *error);
// A JavaScript module that runs the routes' stand-in for a hook as it is loaded.
const char *no_sandbox_hook_module(const Session *session);

// Defines launch_NAME and find_NAME_settings for the row NAME_target.
#define BARE_AGENT(name, dialect, ...)                                                        \
    FIND_SETTINGS(name, dialect)                                                              \
    static bool launch_##name(const Launch *launch, LaunchResult *launched, Error *error) {   \
        return no_sandbox_launch(&name##_target, &(BareAgent){__VA_ARGS__}, launch, launched, \
                                 error);                                                      \
    }
