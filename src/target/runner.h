// Running the program that starts the worker, within limits, and keeping what it said.
#pragma once

#include "target/target.h"

typedef struct {
    Strings argv;
    Strings env;               // the launch's, unless given
    const char *folder;        // to start in, if not the work folder
    const char *engine;        // a program whose --version is the engine's, or NULL
    const char *agent;         // and the agent's
    const char *warning_signs; // what a warning that there is no sandbox holds, separated by '|'
    bool holds_input;          // for `attend` to write to
    // Waits, in place of os_pump, for a runner that needs serving. False once it has given all
    // that we need, or all that it is going to.
    bool (*attend)(void *context, OsChild *child, int timeout_ms);
    void *context;
    const char *complaints; // once it has run: its standard error
} Runner;

// Starts it and ends its group. False if it can't start, hangs or floods.
bool runner_run(const Target *target, const Launch *launch, Runner *runner, LaunchResult *launched,
                Error *error);
// The common case: `argv`, then the worker's command. The target's program is the engine.
bool runner_run_command(const Target *target, const Launch *launch, Strings argv,
                        LaunchResult *launched, Error *error);

// A file that the user named, by a path that still holds in the work folder; any other name as it
// is.
const char *runner_named_file(const char *name);
// Where a runner keeps the files that it would keep in HOME: never the user's real home.
const PrivateFolder *runner_own_home(const Launch *launch);
// Whether --sandbox is `mode`. Left out, it is "default".
bool runner_mode_is(const Launch *launch, const char *mode);
