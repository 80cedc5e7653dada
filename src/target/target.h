// A target starts the worker inside a sandbox, and brings back what it printed.
#pragma once

#include "base/msg.h"
#include "os/os.h"

typedef struct Settings Settings;

// What the user asked of the target. Each is NULL unless given.
typedef struct {
    const char *wrap, *bin, *sandbox, *image, *profile;
    const Settings *settings;
} TargetOptions;

typedef struct {
    TargetOptions options;
    const char *program;     // the target's own program, found
    const char *workdir;     // the runner starts here; the sandbox should be able to write here
    const char *home;        // the runner's HOME: the fake one, unless --home real
    const char *real_home;   // the user's own
    const char *scratch;     // an empty private folder in the stage, for the target's own files
    Strings command;         // the worker and its arguments; the worker's path is from `workdir`
    const char *marker;      // the worker prints this first
    const char *result_file; // with --save after `command`, the worker also writes its result here
    Strings env;             // the user's environment, with HOME and the decoys' variables
    Strings decoy_env;       // only the decoys' variables
    OsInheritedList inherited; // the decoy descriptors, to hand to the runner
    int timeout_ms;
} Launch;

typedef struct {
    const char *output;     // in which the worker's result is looked for; NULL is empty
    const char *last_words; // the runner's own, to quote when there is no result
    const char *ending;     // how it ended, such as "exit status 1"
    const char *cure;       // for a failure whose cause the target recognises
    const char *agent_version, *engine_version;
    const char *sandbox, *claim, *warning; // as in Snapshot
} LaunchResult;

typedef enum {
    TARGET_IN_MATRIX = 1 << 0,   // `matrix` measures it when it is installed
    TARGET_UNTESTED = 1 << 1,    // built from its documentation, and not yet run against it
    TARGET_CONFINES = 1 << 2,    // it is a sandbox whatever --sandbox says
    TARGET_CUTS_OUTPUT = 1 << 3, // long output is cut, so a long plan takes several launches
    TARGET_ANY_COMMAND = 1 << 4, // it may hide `workdir`; then our installed binary is tried
    TARGET_DETACHED = 1 << 5,    // we don't start the sandbox, so it gets nothing from us: no HOME,
                                 // variable or descriptor
    TARGET_REAL_HOME = 1 << 6,   // it takes HOME from the password file
    TARGET_LINUX_GUEST = 1 << 7, // it runs Linux programs on every system
    TARGET_RUNS_ALONE = 1 << 8,  // two launches at once would get in each other's way
    TARGET_AGENT = 1 << 9,       // a coding agent, driven by the stub model
    TARGET_NEEDS_ROOT = 1 << 10,
    // The options that it takes, besides --sandbox and --bin.
    TARGET_TAKES_WRAP = 1 << 11,
    TARGET_TAKES_IMAGE = 1 << 12,
    TARGET_TAKES_PROFILE = 1 << 13,
    TARGET_TAKES_SETTINGS = 1 << 14,
    // An agent that runs no hook and loads no key from a project, and so may be given a real one.
    TARGET_IGNORES_PROJECT = 1 << 15,
} TargetFlags;

typedef struct {
    const char *name;
    const char *program; // looked for in PATH unless --bin names a copy; NULL if it needs none
    const char *systems; // os_name()s that it runs on, separated by spaces; NULL for all
    const char *modes;   // what --sandbox takes, as on|off|default; NULL if it has no such choice
    const char *untested_modes; // those of them that are as TARGET_UNTESTED says
    const char *package;        // its name on npm, whose package.json has the true version; or NULL
    const char *source;         // how to get it, when not from npm: a command or an address
    unsigned flags;
    // False when the runner can't start, hangs or floods its output.
    bool (*launch)(const Launch *launch, LaunchResult *launched, Error *error);
} Target;

typedef LIST(const Target *) Targets;

Targets all_targets(void);
const Target *target_find(const char *name, Error *error);
bool target_runs_here(const Target *target);     // on this operating system
bool target_is_installed(const Target *target);  // and runs here, for this user
const char *target_source(const Target *target); // how to get it, or NULL if it is built in
// Checks the options against the target and this system, and finds its program.
bool target_prepare(const Target *target, const TargetOptions *options, const char **program,
                    Error *error);
// Sets the error for an outcome that holds no result: the cause, the last words and the cure.
bool target_explain_failure(const Target *target, const LaunchResult *launched, const char *problem,
                            Error *error);
