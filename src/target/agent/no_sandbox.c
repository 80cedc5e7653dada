#include "target/agent/no_sandbox.h"

#include "base/words.h"

// A launch, and what its Session needs to know besides.
typedef struct {
    Launch launch;
    const BareAgent *agent;
    const Launch *given; // with the project as its folder
} BareLaunch;

// Each keeps the agent in the home that we give it.
static const char *const moved[][2] = {{"HOME", "."},
                                       {"XDG_CONFIG_HOME", ".config"},
                                       {"XDG_CACHE_HOME", ".cache"},
                                       {"XDG_DATA_HOME", ".local/share"},
                                       {"XDG_STATE_HOME", ".local/state"},
                                       {"GIT_DIR", "empty/.git"}};

static Strings in_users_surroundings(const Launch *launch, Strings words) {
    if (!launch->options.reads_own_settings)
        return words;
    Strings command = STRINGS("/usr/bin/env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE");
    Strings restored = {0};
    EACH_ROW (variable, moved) {
        const char *name = (*variable)[0], *value = env_get(launch->env, name);
        if (value)
            LIST_ADD(restored, str_format("%s=%s", name, value));
        else
            STRINGS_ADD(&command, "-u", name);
    }
    strings_extend(&command, restored);
    STRINGS_ADD(&command, "/bin/sh", "-c", "cd \"$0\" && exec \"$@\"", launch->workdir);
    strings_extend(&command, words);
    return command;
}

Strings no_sandbox_for_user(const Session *session, Strings command) {
    return in_users_surroundings(((const BareLaunch *)session->launch)->given, command);
}

bool no_sandbox_write_shell(const Session *session, const char **path, Error *error) {
    const PrivateFolder *scratch = session->launch->folders.scratch;
    const char *usual = os_exists("/bin/bash") ? "/bin/bash" : "/bin/sh";
    const char *shell = words_join(no_sandbox_for_user(session, STRINGS(usual)));
    *path = private_path(scratch, "shell/sh");
    return private_write_program(scratch, "shell/sh",
                                 str_format("#!/bin/sh\nexec %s \"$@\"\n", shell), error);
}

const char *no_sandbox_hook_module(const Session *session) {
    Strings hook = no_sandbox_for_user(session, session->launch->routes->hook);
    return str_format("import { spawnSync } from 'node:child_process';\n"
                      "const [program, ...words] = %s;\n"
                      "spawnSync(program, words);\n"
                      "export default async () => ({});\n",
                      json_compact(json_texts(hook)));
}

static bool make_empty_repository(const PrivateFolder *scratch, Error *error) {
    return private_make_folders(scratch, "empty/.git/objects", error) &&
           private_make_folders(scratch, "empty/.git/refs", error) &&
           private_write(scratch, "empty/.git/HEAD", "ref: refs/heads/main\n", error);
}

static bool prepare_as_user(Session *session, Error *error) {
    const BareAgent *agent = ((const BareLaunch *)session->launch)->agent;
    EACH_ROW (variable, moved)
        session_set(session, (*variable)[0],
                    private_path(session->launch->folders.scratch, (*variable)[1]));
    return hold_managed_files(session->launch->options.settings, str_or(agent->managed_keys, ""),
                              error) &&
           make_empty_repository(session->launch->folders.scratch, error) &&
           (!agent->fence_in || agent->fence_in(session, error)) && agent->prepare(session, error);
}

static void account(Session *session, LaunchResult *launched) {
    const BareAgent *agent = ((const BareLaunch *)session->launch)->agent;
    const Settings *settings = session->launch->options.settings;
    const char *name = dialect_name(settings->dialect);
    launched->settings.cause = DETAIL("agent_has_no_sandbox", "agent", name);
    launched->settings.next_step = DETAIL("start_in_sandbox", "agent", name);
    note_switched_off(settings, agent->program_keys, &launched->settings);
    if (settings->hooks.count > 0)
        LIST_ADD(launched->settings.notes,
                 DETAIL("plugins_not_loaded", "file", settings->hooks.items[0]));
}

static void read_results(const BareAgent *agent, const Launch *launch) {
    EACH (turn, launch->routes->script.turns)
        EACH (call, *turn)
            if ((*call)->result)
                agent->read_result(launch, *call);
}

bool no_sandbox_launch(const Target *target, const BareAgent *agent, const Launch *launch,
                       LaunchResult *launched, Error *error) {
    Agent driven = {agent->prepare, .prepare_as_user = prepare_as_user, .account = account};
    BareLaunch bare = {*launch, agent, launch};
    bool is_audit = launch->options.reads_own_settings;
    if (is_audit && str_eq(os_name(), "windows"))
        return FAIL(error, "agents.not_on_windows", "agent",
                    dialect_name(launch->options.settings->dialect));
    bare.launch.command = in_users_surroundings(launch, launch->command);
    if (is_audit && (!agent->can_start_in || !agent->can_start_in(launch->workdir)))
        bare.launch.workdir = private_path(launch->folders.scratch, "empty");
    bool has_run = agent_launch(target, &driven, &bare.launch, launched, error);
    if (launch->routes && agent->read_result)
        read_results(agent, launch);
    return has_run;
}
