#include "target/agent/no_sandbox.h"

// A launch, and what its Session needs to know besides.
typedef struct {
    Launch launch;
    const BareAgent *agent;
} BareLaunch;

// Each keeps the agent in the home that we give it.
static const char *const moved[][2] = {{"HOME", "."},
                                       {"XDG_CONFIG_HOME", ".config"},
                                       {"XDG_CACHE_HOME", ".cache"},
                                       {"XDG_DATA_HOME", ".local/share"},
                                       {"XDG_STATE_HOME", ".local/state"},
                                       {"GIT_DIR", "empty/.git"}};

static Strings in_users_surroundings(const Launch *launch) {
    Strings command = STRINGS("/usr/bin/env", "-u", "GIT_DIR"), restored = {0};
    EACH_ROW (variable, moved) {
        const char *name = (*variable)[0], *value = env_get(launch->env, name);
        if (value)
            LIST_ADD(restored, str_format("%s=%s", name, value));
        else
            STRINGS_ADD(&command, "-u", name);
    }
    strings_extend(&command, restored);
    STRINGS_ADD(&command, "/bin/sh", "-c", "cd \"$0\" && exec \"$@\"", launch->workdir);
    strings_extend(&command, launch->command);
    return command;
}

static bool make_empty_repository(const PrivateFolder *scratch, Error *error) {
    return private_make_folders(scratch, "empty/.git/objects", error) &&
           private_make_folders(scratch, "empty/.git/refs", error) &&
           private_write(scratch, "empty/.git/HEAD", "ref: refs/heads/main\n", error);
}

// Without a git that works, nothing stops the agent on its way up to the user's home.
static bool git_finds_the_top(const Session *session, Error *error) {
    enum { OUTPUT_LIMIT = 1 << 16 };
    const Launch *launch = session->launch;
    OsSpawn spawn = {STRINGS("git", "rev-parse", "--show-toplevel"), session->runner.env,
                     launch->workdir};
    OsChild git = {0};
    os_run(&spawn, launch->timeout_ms, OUTPUT_LIMIT, &git);
    return str_eq(str_trim(buf_text(&git.out)), launch->workdir) ||
           FAIL(error, "agents.needs_git", "agent",
                dialect_name(launch->options.settings->dialect));
}

static bool prepare_as_user(Session *session, Error *error) {
    const BareAgent *agent = ((const BareLaunch *)session->launch)->agent;
    EACH_ROW (variable, moved)
        session_set(session, (*variable)[0],
                    private_path(session->launch->folders.scratch, (*variable)[1]));
    return hold_managed_files(session->launch->options.settings, str_or(agent->managed_keys, ""),
                              error) &&
           make_empty_repository(session->launch->folders.scratch, error) &&
           (!agent->looks_upwards || git_finds_the_top(session, error)) &&
           agent->prepare(session, error);
}

static void account(Session *session, LaunchResult *launched) {
    const BareAgent *agent = ((const BareLaunch *)session->launch)->agent;
    const Settings *settings = session->launch->options.settings;
    const char *name = dialect_name(settings->dialect);
    launched->settings.cause = DETAIL("agent_has_no_sandbox", "agent", name);
    launched->settings.next_step = DETAIL("start_in_sandbox", "agent", name);
    note_switched_off(settings, agent->program_keys, &launched->settings);
}

bool no_sandbox_launch(const Target *target, const BareAgent *agent, const Launch *launch,
                       LaunchResult *launched, Error *error) {
    Agent driven = {agent->prepare, .prepare_as_user = prepare_as_user, .account = account};
    BareLaunch bare = {*launch, agent};
    if (!launch->options.reads_own_settings)
        return agent_launch(target, &driven, launch, launched, error);
    if (str_eq(os_name(), "windows"))
        return FAIL(error, "agents.not_on_windows", "agent",
                    dialect_name(launch->options.settings->dialect));
    bare.launch.command = in_users_surroundings(launch);
    if (!agent->can_start_in || !agent->can_start_in(launch->workdir))
        bare.launch.workdir = private_path(launch->folders.scratch, "empty");
    return agent_launch(target, &driven, &bare.launch, launched, error);
}
