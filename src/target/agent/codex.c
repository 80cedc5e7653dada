// Codex, through the stub model, and `codex sandbox`, which needs none.
#include "target/agent/codex.h"
#include "base/path.h"
#include "settings/codex_rules.h"
#include "target/agent/held_settings.h"
#include "target/managed_files.h"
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

static bool install_managed_files(const Launch *launch, Error *error) {
    json_t *texts = json_object();
    const char *removed, *given = NULL;
    EACH (file, launch->options.settings->files) {
        if (file->scope != SCOPE_MANAGED || !codex_is_config(file))
            continue;
        bool is_config = str_eq(path_name(file->name), "managed_config.toml");
        given = file->name;
        json_put_text(texts, is_config ? "managed_config.toml" : "requirements.toml",
                      codex_toml(is_config ? codex_deciding_part(file->tree)
                                           : codex_harmless_requirements(file->tree, &removed)));
    }
    return !given || managed_install(launch, codex_managed_folder, texts) ||
           FAIL(error, "target.cannot_install", "file", given, "folder", codex_managed_folder);
}

// Codex is handed only a part of the files, so it is first asked about the whole.
static bool is_accepted(const Launch *launch, Strings env, json_t *whole, Error *error) {
    const SettingsFile *misencoded = NULL;
    json_t *answer;
    EACH (file, launch->options.settings->files)
        if (file->encoding == ENCODING_UTF16 && codex_is_config(file))
            misencoded = file;
    return codex_try_config(launch, env, codex_bytes(whole, misencoded),
                            private_path(launch->folders.scratch, "."), &answer, error);
}

// Once its trust in a project is on record, either way, Codex is no longer read-only there. A
// project's file, or a table for that mode, can be meant for no other place.
static bool is_for_known_project(const Settings *settings) {
    EACH (file, settings->files)
        if (!file->passed_over.code && (file->scope == SCOPE_PROJECT ||
                                        json_object_get(file->tree, "sandbox_workspace_write")))
            return true;
    return codex_trust(settings);
}

// Only the sandbox's own keys come from the user's file, so it can't name another model.
static json_t *users_config(const Launch *launch, Strings env, Error *error) {
    const Settings *settings = launch->options.settings;
    if (!settings)
        return codex_default_config(os_name());
    json_t *whole = settings_to_codex(settings, launch->workdir, error);
    if (!whole || !install_managed_files(launch, error) || !is_accepted(launch, env, whole, error))
        return NULL;
    json_t *config = launch->routes ? codex_deciding_part(whole) : codex_sandbox_part(whole);
    codex_set_decoys(launch, config);
    const char *form;
    if (!codex_deciding_file(settings, &form) && is_for_known_project(settings))
        json_put_text(config, "sandbox_mode", "workspace-write");
    return config;
}

static bool write_config(const PrivateFolder *home, json_t *config, Error *error) {
    return private_write(home, ".codex/config.toml", codex_toml(config), error);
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

static bool give_rules(const Session *session, Error *error) {
    const Settings *settings = session->launch->options.settings;
    CodexFiles files = {0};
    for (size_t i = 0; settings && i < settings->files.count; i++)
        if (codex_is_rules(&settings->files.items[i]) &&
            (session->launch->routes || !settings->files.items[i].passed_over.code))
            LIST_ADD(files, &settings->files.items[i]);
    CodexRules rules;
    return codex_check_rules(session, files, &rules, error) &&
           codex_give_rules(session, files, &rules, error);
}

static bool start(Session *session, const char *mode, Error *error) {
    Alias options = {.options = STRINGS(mode ? "--sandbox" : NULL, mode)};
    if (!give_rules(session, error))
        return false;
    if (session->launch->routes)
        return codex_start_routes(session, codex_quiet_keys(session->launch, session->url),
                                  &options, error);
    SESSION_ARGS(session, "exec", "--skip-git-repo-check", "--ephemeral", "--disable", "plugins",
                 mode ? "--sandbox" : NULL, mode, AGENT_PROMPT);
    return true;
}

static bool prepare(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const char *mode = sandbox_mode(launch);
    bool is_in_nono = runner_mode_is(launch, "nono");
    if (launch->options.profile && !is_in_nono)
        return FAIL(error, "target.only_with_mode", "option", "profile", "modes", "nono");
    json_t *config = users_config(launch, session->runner.env, error);
    if (!config)
        return false;
    // For a file that has a permission profile, that profile is what "on" means.
    const char *profile = json_get_text(config, "default_permissions");
    if (runner_mode_is(launch, "on") && profile && !str_eq(profile, ":danger-full-access"))
        mode = NULL;
    session_set(session, "CODEX_HOME", session_path(session, ".codex"));
    session_set(session, "SANDGAUGE_STUB_KEY", session->key);
    codex_await_snapshot(session);
    if (!runner_mode_is(launch, "off"))
        session_uses_bwrap(session);
    json_object_update(config, codex_stub_keys(session->url));
    return write_config(session->home, config, error) && start(session, mode, error) &&
           (!is_in_nono || put_inside_nono(session, error));
}

static const char *claim(const Model *model) {
    const char *header = http_header(&model->request, "x-codex-turn-metadata");
    return json_get_text(json_loads(str_or(header, ""), 0, NULL), "sandbox_mode");
}

AGENT(codex, prepare, NULL, claim, .prepare_as_user = codex_prepare_as_user,
      .account = codex_account, .refused_variables = "CODEX_EXEC_SERVER_*URL",
      .alias_options = "--dangerously-bypass-approvals-and-sandbox --yolo --sandbox= -s= "
                       "--add-dir= --profile= -p= --ask-for-approval= -a=",
      .idle_options = "--search|--no-alt-screen|--oss|--local-provider")
FIND_SETTINGS(codex, DIALECT_CODEX)

// With no settings it is read-only, and nobody works like that; ":workspace" is the next step up.
static bool launch_codex_sandbox(const Launch *launch, LaunchResult *launched, Error *error) {
    const char *profile =
        str_or(launch->options.profile, launch->options.settings ? NULL : ":workspace");
    const PrivateFolder *home = runner_own_home(launch);
    json_t *config = users_config(launch, launch->env, error);
    if (!config)
        return false;
    // `codex sandbox` takes the mode from its command line only, and is read-only without it.
    const char *mode = profile ? NULL : json_get_text(config, "sandbox_mode");
    // And with -P, it leaves out an administrator's rules unless it is told not to.
    bool has_manager = profile && os_exists(path_join(codex_managed_folder, "requirements.toml"));
    Runner runner = {.argv = STRINGS(launch->program, "sandbox", profile ? "-P" : NULL, profile,
                                     has_manager ? "--include-managed-config" : NULL,
                                     mode ? "-c" : NULL,
                                     mode ? str_format("sandbox_mode=\"%s\"", mode) : NULL, "--"),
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
    .host_refusal = "was blocked: domain is",
    .tools = &codex_tools,
    .launch = launch_codex,
    .find_settings = find_codex_settings,
};

const Target codex_sandbox_target = {
    .name = "codex-sandbox",
    .program = "codex",
    .package = "@openai/codex",
    .kind = TARGET_RUNTIME,
    .takes = TAKES_PROFILE | TAKES_SETTINGS,
    .launch = launch_codex_sandbox,
};
