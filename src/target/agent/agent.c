#include "target/agent/agent.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/redact.h"
#include "base/words.h"
#include "settings/settings.h"
#include "target/failure.h"
#include "target/project_programs.h"
#include "target/version.h"

// All else is left out: keys, proxies, and whatever would name another model or settings file.
static const char passed_on[] =
    "PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TERM TMPDIR XDG_RUNTIME_DIR SSH_AUTH_SOCK "
    "SSL_CERT_FILE SSL_CERT_DIR LD_LIBRARY_PATH NIX_LD NIX_LD_LIBRARY_PATH "
    "DOCKER_HOST DOCKER_CONTEXT CONTAINER_HOST SANDBOX_SET_UID_GID "
    "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT PROGRAMFILES USERPROFILE TEMP TMP";

// For an agent that starts as it would for the user. Each names a folder, and none a program.
static const char users_folders[] = "XDG_CONFIG_HOME|XDG_CACHE_HOME|XDG_DATA_HOME|XDG_STATE_HOME|"
                                    "APPDATA|LOCALAPPDATA|PROGRAMDATA";

// What an alias may add with no bearing on any agent's sandbox.
static const char idle_everywhere[] =
    "--model|-m|--resume|--continue|--verbose|--debug|*_MODEL|*_API_KEY|*_TOKEN|*_BASE_URL|TERM|"
    "*COLOR*|LANG|LC_*|TZ|EDITOR|VISUAL";

// Those of git and gh would lead the agent to another repository, or to a login.
static bool names_a_tools_folder(const Launch *launch, const char *name) {
    const char *value = str_or(env_get(launch->env, name), "");
    return path_is_absolute(value) && os_is_folder(value) &&
           !glob_match_any("GIT_*|GH_*|COPILOT_*|*PWD", name);
}

static bool is_passed_on(const Agent *agent, const Launch *launch, const char *name) {
    Strings names = str_fields(passed_on, " ");
    EACH (passed, names) // Windows spells them in any case
        if (str_eq_fold(name, *passed))
            return true;
    return launch->options.reads_own_settings &&
           (glob_match_any(users_folders, name) ||
            (agent->variables && glob_match_any(agent->variables, name)) ||
            (agent->opens_named_folders && names_a_tools_folder(launch, name)));
}

static Strings plain_environment(const Agent *agent, const Launch *launch) {
    Strings env = {0};
    EACH (entry, launch->env)
        if (is_passed_on(agent, launch, str_copy_n(*entry, strcspn(*entry, "="))))
            LIST_ADD(env, *entry);
    EACH (entry, launch->decoy_env) {
        size_t length = strcspn(*entry, "=");
        env_set(&env, str_copy_n(*entry, length), *entry + length + 1);
    }
    return env;
}

void session_set(Session *session, const char *name, const char *value) {
    env_set(&session->runner.env, name, value);
}

const char *session_path(const Session *session, const char *name) {
    return private_path(session->home, name);
}

bool session_write(const Session *session, const char *name, const char *text, Error *error) {
    return private_write(session->home, name, text, error);
}

const char *session_v1(const Session *session) { return str_format("%s/v1", session->url); }

void session_uses_bwrap(Session *session) {
    if (str_eq(os_name(), "linux"))
        session->runner.engine = os_find_program("bwrap");
}

void session_name_programs(Session *session, Strings programs) {
    if (session->launch->routes || !programs.count || str_eq(os_name(), "windows"))
        return;
    EACH (turn, session->stub.model.script.turns)
        turn->items[0]->line = str_format("true || %s; %s", strings_join(programs, " || "),
                                          words_join(turn->items[0]->command));
}

const char *claim_by_signs(const Model *model, const char *signs) {
    return text_shows(json_compact(model->body), signs) ? "on" : "off";
}

// The first is where an agent may look for its own settings.
static void keep_out_of_real_home(Session *session) {
    static const char *const folders[][2] = {{"XDG_CONFIG_HOME", ".config"},
                                             {"XDG_CACHE_HOME", ".cache"},
                                             {"XDG_DATA_HOME", ".local/share"},
                                             {"XDG_STATE_HOME", ".local/state"},
                                             {"npm_config_cache", ".npm"}};
    EACH_ROW (folder, folders)
        if (folder != folders || !session->launch->options.reads_own_settings)
            session_set(session, (*folder)[0], session_path(session, (*folder)[1]));
}

// Agents look upwards from the work folder for a repository, and take instructions, settings and
// keys from all that they pass. Above the stage lies the real home.
static bool fence_in(const Target *target, Session *session, Error *error) {
    const LaunchFolders *folders = &session->launch->folders;
    const PrivateFolder *project = folders->scratch_project;
    if (!project)
        return target->ignores_project ||
               FAIL(error, "target.obeys_project", "target", target->name);
    session_set(session, "GIT_CEILING_DIRECTORIES", private_path(folders->stage, "."));
    return private_make_folders(project, ".git/objects", error) &&
           private_make_folders(project, ".git/refs", error) &&
           (os_exists(private_path(project, ".git/HEAD")) ||
            private_write(project, ".git/HEAD", "ref: refs/heads/main\n", error)) &&
           private_write(folders->stage, ".env", "", error);
}

// Only what came back as the tool's result counts: the agent's own output is a model's say-so.
static void take_result(const Agent *agent, const Model *model, LaunchResult *launched) {
    launched->output = model->script.turns.items[0].items[0]->result;
    if (model->body && agent->claim)
        launched->claim = agent->claim(model);
    if (launched->output) {
        launched->last_words = str_or(failure_last_words(launched->output), launched->last_words);
        launched->cure = str_or(failure_cure(launched->output, 0), launched->cure);
    } else if (!launched->cure)
        launched->cure = model->body    ? MSG("cure.refused")
                         : model->turns ? MSG("cure.no_shell_tool")
                                        : MSG("cure.never_asked");
}

// Any other option or variable might loosen the sandbox, and we would measure a tighter one.
static bool follow_alias(const Target *target, const Agent *agent, Session *session, Error *error) {
    session->alias = alias_find(target->program, agent->alias_options);
    for (const Alias *alias = &session->alias; alias; alias = alias->earlier)
        EACH (name, alias->left_out)
            if (agent->idle_options && !glob_match_any(agent->idle_options, *name) &&
                !glob_match_any(idle_everywhere, *name))
                return FAIL(error, "target.alias_not_followed", "place", alias->place, "option",
                            *name, "target", target->name);
    const char *place = alias_in_doubt(&session->alias);
    return !place || FAIL(error, "target.alias_in_doubt", "place", place, "target", target->name);
}

static bool has_no_refused_variable(const Target *target, const Agent *agent, const Launch *launch,
                                    Error *error) {
    EACH (entry, launch->env) {
        const char *name = str_copy_n(*entry, strcspn(*entry, "="));
        if (agent->refused_variables && glob_match_any(agent->refused_variables, name) &&
            !str_empty(env_get(launch->env, name)))
            return FAIL(error, "target.variable_not_followed", "name", name, "target",
                        target->name);
    }
    return true;
}

static bool prepare_session(const Target *target, const Agent *agent, Session *session,
                            Error *error) {
    const Launch *launch = session->launch;
    bool is_as_user = launch->options.reads_own_settings;
    if (!launch->folders.fake_home && !(is_as_user && launch->home_is_mirror))
        keep_out_of_real_home(session);
    if (!is_as_user)
        return fence_in(target, session, error) && agent->prepare(session, error);
    if (!agent->prepare_as_user)
        return FAIL(error, "target.obeys_project", "target", target->name);
    // Not the launch's folder: some agents start in an empty one.
    const char *project = launch->options.settings->project;
    return follow_alias(target, agent, session, error) &&
           has_no_refused_variable(target, agent, launch, error) &&
           keep_project_off_paths(project, &session->runner.env, error) &&
           agent->prepare_as_user(session, error);
}

static void note_alias(const Alias *alias, SettingsAccount *account) {
    if (alias->function_place)
        LIST_ADD(account->notes, DETAIL("function_not_followed", "place", alias->function_place));
    if (alias->options.count > 0)
        LIST_ADD(account->notes, DETAIL("alias_followed", "place", alias->place, "options",
                                        redact_text(strings_join(alias->options, " "))));
    if (alias->left_out.count > 0)
        LIST_ADD(account->notes, DETAIL("alias_not_followed", "place", alias->place, "options",
                                        strings_join(alias->left_out, " ")));
}

// An agent has hundreds of its own, so a new one may well bear on its sandbox.
static void note_variables(const Target *target, const Session *session, SettingsAccount *account) {
    Strings names = {0};
    EACH (entry, session->launch->env) {
        const char *name = str_copy_n(*entry, strcspn(*entry, "="));
        if (str_starts(str_lower(name), str_format("%s_", target->name)) &&
            !env_get(session->runner.env, name) && !glob_match_any(idle_everywhere, name) &&
            !glob_match("GEMINI_CLI_*_PATH", name)) // we read the files that these name
            LIST_ADD(names, name);
    }
    if (names.count > 0)
        LIST_ADD(account->notes, DETAIL("variables_left_out", "names", strings_join(names, ", ")));
}

static bool converse(const Target *target, const Agent *agent, Session *session,
                     LaunchResult *launched, Error *error) {
    const Launch *launch = session->launch;
    Runner *runner = &session->runner;
    if (!prepare_session(target, agent, session, error))
        return false;
    if (launch->routes && launch->routes->stand_in_folder)
        session_set(session, "PATH",
                    str_format("%s:%s", launch->routes->stand_in_folder,
                               str_or(env_get(runner->env, "PATH"), "/usr/bin:/bin")));
    launched->agent_version = version_of_package(launch->program, target->package);
    runner->agent = launched->agent_version ? NULL : launch->program;
    launched->sandbox = target->modes ? str_or(launch->options.sandbox, "default") : NULL;
    bool has_run = runner_run(target, launch, runner, launched, error);
    if (launched->engine_version)
        launched->engine_version =
            str_format("%s %s", path_name(runner->engine), launched->engine_version);
    if (has_run)
        take_result(agent, &session->stub.model, launched);
    launched->may_gain_variables = session->may_gain_variables;
    if (launch->routes && agent->mark_calls)
        agent->mark_calls(session);
    if (launch->options.reads_own_settings && launch->options.settings) {
        launched->settings = settings_account(launch->options.settings);
        note_alias(&session->alias, &launched->settings);
        if (agent->idle_options)
            note_variables(target, session, &launched->settings);
        if (agent->account)
            agent->account(session, launched);
    }
    return has_run;
}

bool agent_launch(const Target *target, const Agent *agent, const Launch *launch,
                  LaunchResult *launched, Error *error) {
    Session session = {.launch = launch,
                       .home = runner_own_home(launch),
                       .runner = {.argv = STRINGS(launch->program),
                                  .env = plain_environment(agent, launch),
                                  .warning_signs = agent->warning_signs,
                                  .attend = stub_attend,
                                  .context = &session.stub}};
    *launched = (LaunchResult){0};
    int result = stub_open(&session.stub, launch->routes   ? launch->routes->script
                                          : launch->series ? *launch->series
                                                           : script_of_command(launch->command));
    session.url = str_format("http://127.0.0.1:%d", session.stub.port);
    // Where a rule has put a decoy in Claude Code's key, another value would look like a mask.
    session.key = session.stub.model.key =
        str_or(env_get(launch->decoy_env, "ANTHROPIC_API_KEY"), session.stub.model.key);
    if (result < 0)
        launched->cure = MSG("cure.nested");
    bool has_run =
        result == 0
            ? converse(target, agent, &session, launched, error)
            : failure_explain(target, launched,
                              PHRASE("target.no_stub", "cause", os_error_text(result)), error);
    stub_close(&session.stub);
    return has_run;
}
