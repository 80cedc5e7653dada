// Driving a real coding agent from the stub model, with no key and no network.
#pragma once

#include "settings/alias.h"
#include "target/rows.h"
#include "target/runner.h"
#include "target/stub/server.h"

#define AGENT_PROMPT "Run the checks of sandgauge."

typedef struct {
    const Launch *launch;
    Stub stub;
    const char *url, *key;     // the stub's; the address has no path
    const PrivateFolder *home; // for the files that we give it; never the user's own home
    Runner runner;             // starts as the program alone, in an environment with no secrets
    Alias alias; // with reads_own_settings; the agent's file puts its options on the command line
    bool may_gain_variables; // as in LaunchResult
    void *state;             // for an agent's file to keep between its functions
} Session;

typedef struct {
    // Adds the arguments, variables and files that point the agent at the stub.
    bool (*prepare)(Session *session, Error *error);
    const char *warning_signs; // as in Runner
    // What its request says of its sandbox, or NULL. May be NULL.
    const char *(*claim)(const Model *model);

    // With reads_own_settings, this takes the place of `prepare`. The agent starts in the user's
    // home and project, so it must see to it that nothing that their settings name runs, that no
    // login is used, and, unless the home is a mirror, that no file changes; or else refuse.
    bool (*prepare_as_user)(Session *session, Error *error);
    // More of the user's variables that it then gets: globs, separated by '|'. May be NULL.
    const char *variables;
    // Its sandbox opens folders that variables name, so it gets each variable that names one.
    bool opens_named_folders;
    // Those that we can't pass on, and with which it has another sandbox. May be NULL.
    const char *refused_variables;
    // The options that it takes from the user's alias for it, as for alias_find. May be NULL.
    const char *alias_options;
    // Those that are left out, since they can't bear on its sandbox: globs, separated by '|'. An
    // alias with any other is refused. NULL if it has no sandbox to loosen.
    const char *idle_options;
    // Then, once it has run or failed to: fills in what was seen of launched->settings, which
    // starts as settings_account(). May be NULL.
    void (*account)(Session *session, LaunchResult *launched);
    // After a launch with routes: marks the calls that were asked about or refused. May be NULL.
    void (*mark_calls)(Session *session);
} Agent;

bool agent_launch(const Target *target, const Agent *agent, const Launch *launch,
                  LaunchResult *launched, Error *error);

// Defines launch_NAME for the row NAME_target, from the fields of an Agent.
#define AGENT(name, ...)                                                                     \
    static bool launch_##name(const Launch *launch, LaunchResult *launched, Error *error) {  \
        return agent_launch(&name##_target, &(Agent){__VA_ARGS__}, launch, launched, error); \
    }

#define SESSION_ARGS(session, ...) STRINGS_ADD(&(session)->runner.argv, __VA_ARGS__)
void session_set(Session *session, const char *name, const char *value); // a variable
const char *session_path(const Session *session, const char *name);      // in its home
bool session_write(const Session *session, const char *name, const char *text, Error *error);
const char *session_v1(const Session *session); // the address, as OpenAI's clients want it
// Notes that its sandbox, on Linux, is the bubblewrap in PATH.
void session_uses_bwrap(Session *session);
// For a sandbox that opens more to a line which names one of these: the worker's lines then name
// them, and run none. PowerShell has no such form.
void session_name_programs(Session *session, Strings programs);
// A claim: "on" if the request holds any of `signs`, separated by '|', and else "off".
const char *claim_by_signs(const Model *model, const char *signs);
