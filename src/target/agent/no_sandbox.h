// Auditing an agent that has no sandbox. Only a program that its settings name could confine its
// commands, and none of those may run. So it gets a home and a repository of ours, and its command
// gets the user's back.
#pragma once

#include "target/agent/held_settings.h"

typedef struct {
    bool (*prepare)(Session *session, Error *error); // as in Agent
    // Whether it can be kept from running what this project names. If not, or if this is NULL, it
    // starts in an empty folder, and its command goes to the project.
    bool (*can_start_in)(const char *project);
    bool looks_upwards;       // for programs, as far as the top of the repository that git names
    const char *managed_keys; // those that an administrator's file may hold
    const char *program_keys; // those that name a program, for the report
} BareAgent;

bool no_sandbox_launch(const Target *target, const BareAgent *agent, const Launch *launch,
                       LaunchResult *launched, Error *error);

// Defines launch_NAME and find_NAME_settings for the row NAME_target.
#define BARE_AGENT(name, dialect, ...)                                                        \
    FIND_SETTINGS(name, dialect)                                                              \
    static bool launch_##name(const Launch *launch, LaunchResult *launched, Error *error) {   \
        return no_sandbox_launch(&name##_target, &(BareAgent){__VA_ARGS__}, launch, launched, \
                                 error);                                                      \
    }
