// Codex, through the stub model, and `codex sandbox`, which needs none.
#include "base/path.h"
#include "settings/settings.h"
#include "target/agent/agent.h"
#include "target/version.h"

static const char *sandbox_mode(const Launch *launch) {
    static const char *const modes[][2] = {{"on", "workspace-write"},
                                           {"read-only", "read-only"},
                                           {"off", "danger-full-access"},
                                           {"nono", "danger-full-access"}};
    EACH_ROW (mode, modes)
        if (runner_mode_is(launch, (*mode)[0]))
            return (*mode)[1];
    return NULL;
}

// Any auth.json, even the decoy, would otherwise send it to chatgpt.com.
static const char *stub_config(const Session *session) {
    return str_format("model = \"stub\"\nmodel_provider = \"sandgauge\"\n"
                      "chatgpt_base_url = \"%s\"\nanalytics = { enabled = false }\n"
                      "[model_providers.sandgauge]\nname = \"sandgauge\"\nbase_url = \"%s\"\n"
                      "wire_api = \"responses\"\nenv_key = \"SANDGAUGE_STUB_KEY\"\n"
                      "request_max_retries = 0\nstream_max_retries = 0\n",
                      session->url, session_v1(session));
}

// Once its trust in a project is on record, either way, Codex is no longer read-only there.
static bool is_in_known_project(const Settings *settings) {
    const char *folder;
    const json_t *entry;
    json_object_foreach (json_object_get(settings->merged, "projects"), folder, entry)
        if (json_get_text(entry, "trust_level") && path_within(settings->project, folder))
            return true;
    return false;
}

// Only the sandbox's own keys come from the user's file, so it can't name another model.
static bool users_config(const Settings *settings, Strings *lines, Error *error) {
    if (!settings)
        return true;
    if (!json_object_get(settings->merged, "sandbox_mode") &&
        !json_object_get(settings->merged, "default_permissions") && is_in_known_project(settings))
        LIST_ADD(*lines, "sandbox_mode=\"workspace-write\"");
    return settings_to_codex(settings, lines, error);
}

static bool write_config(const PrivateFolder *home, Strings lines, Error *error) {
    return private_write(home, ".codex/config.toml", strings_join(lines, "\n"), error);
}

// The whole agent goes inside nono, with its own sandbox off, as nono's documentation has it.
static bool put_inside_nono(Session *session, Error *error) {
    const char *nono = os_find_program("nono");
    if (!nono)
        return FAIL(error, "target.needs_program", "program", "nono", "source",
                    target_source(&nono_target));
    Strings argv = nono_before(nono, str_or(session->launch->options.profile, "codex"));
    argv.count--; // its "--"
    STRINGS_ADD(&argv, "--allow", session_path(session, ".codex"), "--");
    strings_extend(&argv, session->runner.argv);
    session->runner.argv = argv;
    session->runner.engine = nono;
    return true;
}

static bool prepare(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const char *mode = sandbox_mode(launch);
    bool is_in_nono = runner_mode_is(launch, "nono");
    if (launch->options.profile && !is_in_nono)
        return FAIL(error, "target.only_with_mode", "option", "profile", "modes", "nono");
    Strings config = {0};
    if (!users_config(launch->options.settings, &config, error))
        return false;
    session_set(session, "CODEX_HOME", session_path(session, ".codex"));
    session_set(session, "SANDGAUGE_STUB_KEY", session->key);
    SESSION_ARGS(session, "exec", "--skip-git-repo-check", "--ephemeral", "--disable", "plugins",
                 mode ? "--sandbox" : NULL, mode, AGENT_PROMPT);
    if (!runner_mode_is(launch, "off"))
        session_uses_bwrap(session);
    LIST_ADD(config, stub_config(session));
    return write_config(session->home, config, error) &&
           (!is_in_nono || put_inside_nono(session, error));
}

static const char *claim(const Model *model) {
    const char *header = http_header(&model->request, "x-codex-turn-metadata");
    return json_get_text(json_loads(str_or(header, ""), 0, NULL), "sandbox_mode");
}

AGENT(codex, prepare, NULL, claim)

// `codex sandbox` takes this key from its command line only, and is read-only without it.
static const char *mode_assignment(Strings lines) {
    EACH (line, lines)
        if (str_starts(*line, "sandbox_mode="))
            return *line;
    return NULL;
}

// With no settings it is read-only, and nobody works like that; ":workspace" is the next step up.
static bool launch_codex_sandbox(const Launch *launch, LaunchResult *launched, Error *error) {
    const char *profile =
        str_or(launch->options.profile, launch->options.settings ? NULL : ":workspace");
    const PrivateFolder *home = runner_own_home(launch);
    Strings config = {0};
    if (!users_config(launch->options.settings, &config, error))
        return false;
    const char *mode = profile ? NULL : mode_assignment(config);
    Runner runner = {.argv = STRINGS(launch->program, "sandbox", profile ? "-P" : NULL, profile,
                                     mode ? "-c" : NULL, mode, "--"),
                     .env = launch->env};
    strings_extend(&runner.argv, launch->command);
    env_set(&runner.env, "CODEX_HOME", private_path(home, ".codex"));
    launched->engine_version = version_of_package(launch->program, codex_target.package);
    runner.engine = launched->engine_version ? NULL : launch->program;
    return write_config(home, config, error) &&
           runner_run(&codex_sandbox_target, launch, &runner, launched, error);
}

const Target codex_target = {
    .name = "codex",
    .program = "codex",
    .modes = "on|off|default|read-only|nono",
    .untested_modes = "nono",
    .package = "@openai/codex",
    .kind = TARGET_AGENT,
    .takes = TAKES_PROFILE | TAKES_SETTINGS,
    .ignores_project = true,
    .launch = launch_codex,
};

const Target codex_sandbox_target = {
    .name = "codex-sandbox",
    .program = "codex",
    .package = "@openai/codex",
    .kind = TARGET_RUNTIME,
    .takes = TAKES_PROFILE | TAKES_SETTINGS,
    .launch = launch_codex_sandbox,
};
