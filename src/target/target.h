// A target starts the worker inside a sandbox, and brings back what it printed.
#pragma once

#include "io/private_folder.h"
#include "model/settings_account.h"
#include "os/os.h"
#include "target/stub/script.h"

typedef struct Settings Settings;

// What the user asked of the target. Each is NULL unless given.
typedef struct {
    const char *wrap, *bin, *sandbox, *image, *profile;
    const Settings *settings;
    bool reads_own_settings; // it starts as it would for the user; `settings` only says what to try
} TargetOptions;

// The only places where a target can write.
typedef struct {
    const PrivateFolder *stage;           // which holds the next three
    const PrivateFolder *scratch;         // empty, for this launch's own files
    const PrivateFolder *fake_home;       // NULL unless the runner's HOME is a made-up one
    const PrivateFolder *scratch_project; // NULL if the work folder is the user's
    const PrivateFolder *beside_worker;   // in the work folder; NULL if the sandbox hides that
} LaunchFolders;

// A launch that tries an agent's other routes. The agent must then decide as it would for the user:
// nothing is allowed for us but `own_lines`, and it is told no unless a call `is_worker`.
typedef struct {
    Script script;
    Strings own_lines;           // the shell calls that the others rest on; none may be refused
    const char *stand_in_folder; // it is first in the agent's PATH, and must be in its commands'
    // Our stand-ins, to be started as an MCP server and as a hook are. Each prints nothing that
    // matters, saves its result by itself and ends. Empty if the user has none of that kind.
    Strings server, hook;
    bool asks_nothing, has_retry_off, has_worktrees_off; // set by the target, if the agent says so
} Routes;

typedef struct {
    TargetOptions options;
    LaunchFolders folders;
    const char *program;     // the target's own program, found
    const char *workdir;     // the runner starts here; the sandbox should be able to write here
    const char *home;        // the runner's HOME
    const char *real_home;   // the user's own
    bool home_is_mirror;     // what is written to the home and the project is lost, and secrets are
                             // decoys
    Strings command;         // the worker and its arguments; the worker's path is from `workdir`
    const char *marker;      // the worker prints this first
    const char *result_file; // with --save after `command`, the worker also writes its result here
    Strings env;             // the user's environment, with HOME and the decoys' variables
    Strings decoy_env;       // only the decoys' variables
    OsInheritedList inherited; // the decoy descriptors, to hand to the runner
    int timeout_ms;
    Routes *routes;       // or NULL. Its first call is `command`
    const Script *series; // or NULL: for an agent, `command` and then more like it, a turn each
} Launch;

typedef struct {
    const char *output;     // in which the worker's result is looked for; NULL is empty
    const char *last_words; // the runner's own, to quote when there is no result
    Error ending;           // how it ended, such as "exit status 1"
    const char *cure;       // for a failure whose cause the target recognises
    const char *agent_version, *engine_version;
    const char *sandbox, *claim, *warning; // as in Snapshot
    const char *command;      // the user's --wrap template, with no secret in it; or NULL
    SettingsAccount settings; // with reads_own_settings
    bool may_gain_variables;  // later commands may get more, from start-up files that still ran
    Strings open_by_manifest; // places that a file such as package.json may open
} LaunchResult;

typedef enum {
    TARGET_AGENT,   // a coding agent, driven by the stub model; it cuts long output
    TARGET_RUNTIME, // a sandbox, whatever --sandbox says
    TARGET_DIRECT,  // no sandbox
    TARGET_WRAP,    // the user's own command, which may hide the work folder
    TARGET_MANUAL, // we don't start the sandbox, so it gets no HOME, variable or descriptor from us
} TargetKind;

// The options that a target takes, besides --sandbox and --bin.
enum { TAKES_IMAGE = 1 << 0, TAKES_PROFILE = 1 << 1, TAKES_SETTINGS = 1 << 2 };

// What a target needs of the machine that a user namespace can't give it.
typedef enum { NEEDS_NOTHING, NEEDS_SETUID, NEEDS_DAEMON, NEEDS_ROOT } TargetNeed;

typedef struct {
    TargetKind kind;
    const char *name;
    const char *program; // looked for in PATH unless --bin names a copy; NULL if it needs none
    const char *systems; // os_name()s that it runs on, separated by spaces; NULL for all
    const char *modes;   // what --sandbox takes, as on|off|default; NULL if it has no such choice
    const char *untested_modes; // those of them that have not been run
    const char *package;        // its name on npm, whose package.json has the true version; or NULL
    const char *source;         // how to get it, when not from npm: a command or an address
    unsigned takes;
    TargetNeed need;
    bool is_untested;         // built from its documentation, and not yet run against it
    bool is_linux_guest;      // it runs Linux programs on every system
    const char *real_home_on; // the system where its rules name the account's own files; or NULL
    bool uses_account_home;   // it takes HOME from the password file, so it must also run alone
    bool ignores_project;     // it runs no hook and loads no key from a project
    const char *caches; // what it makes in the home and leaves empty, separated by spaces; or NULL
    // Globs of secret files that name folders for its sandbox to open, so that no decoy will do.
    const char *secrets_as_settings;
    // What an agent says, after a host's name in quotes, when it ends a command because its rules
    // refuse that host; or NULL.
    const char *host_refusal;
    const Toolset *tools; // NULL if only its shell can be measured
    // Whether it would find an administrator's file that must be root's. NULL if it doesn't care.
    bool (*has_roots_file)(bool reads_own_settings, bool tries_routes);
    // False when the runner can't start, hangs or floods its output.
    bool (*launch)(const Launch *launch, LaunchResult *launched, Error *error);
    // Reads every layer of its settings, for a start in `project`. NULL if it can't be audited.
    bool (*find_settings)(const char *project, Settings **settings, Error *error);
} Target;

typedef LIST(const Target *) Targets;

Targets all_targets(void);
const Target *target_find(const char *name, Error *error);
bool target_runs_here(const Target *target);     // on this operating system
bool target_is_installed(const Target *target);  // and runs here, for this user
const char *target_source(const Target *target); // how to get it, or NULL if it is built in
bool target_takes_options(const Target *target, const TargetOptions *options, Error *error);
// Checks the options against the target and this system, and finds its program.
bool target_prepare(const Target *target, const TargetOptions *options, const char **program,
                    Error *error);
// Sets the error for an outcome that holds no result: the cause, the last words and the cure.
bool target_explain_failure(const Target *target, const LaunchResult *launched, const char *problem,
                            Error *error);
