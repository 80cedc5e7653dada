// Copilot CLI keeps its login, its servers and its history beside its settings. So it gets a folder
// of ours, with the keys that shape its sandbox and its permissions. That folder trusts no project,
// and a project can't set `sandbox`.
#include "target/agent/copilot_own.h"

#include "base/path.h"
#include "settings/copilot.h"
#include "settings/layers.h"
#include "target/agent/git_config.h"

enum { OUTPUT_LIMIT = 4 << 20 };

static const char switch_key[] = "sandbox.enabled";
// Its sandbox shows the folders of skills. And we must know whether a skill is truly off.
#define SHELL_KEYS "sandbox skillDirectories disabledSkills"
static const char route_keys[] =
    SHELL_KEYS " allowedUrls deniedUrls permissions defaultPermissionMode defaultMode";
static const char managed_keys[] = "$schema version sandbox permissions model allowedUrls "
                                   "deniedUrls companyAnnouncements strictKnownMarketplaces "
                                   "allowedMcpServers deniedMcpServers disableAllHooks";

// One of `keys` for which it would print something, or NULL.
static const char *key_to_ask_for(const SettingsFile *file, const char *keys) {
    Strings names = str_fields(keys, " ");
    EACH (name, names) {
        const json_t *value = json_object_get(file->tree, *name);
        if (file->problem || (value && !json_is_null(value) && !json_equal(value, json_array())))
            return *name;
    }
    return NULL;
}

// One bad value anywhere makes it drop the whole file, so it is shown all of it, byte for byte.
// `copilot config` starts no session, and so nothing that the file names.
static bool ask_about(Session *session, const char *key, CopilotStart *start, Error *error) {
    Buf saved = start->file->saved;
    if (!private_write_bytes(session->home, "asked/settings.json", buf_text(&saved), saved.length,
                             error))
        return false;
    OsSpawn spawn = {STRINGS(session->launch->program, "--no-auto-update", "config", key),
                     .folder = session_path(session, "asked"), .has_keeper = true};
    strings_extend(&spawn.env, session->runner.env);
    env_set(&spawn.env, "COPILOT_HOME", spawn.folder);
    OsChild child = {0};
    int result = os_run(&spawn, session->launch->timeout_ms, OUTPUT_LIMIT, &child);
    bool is_set =
        child.exit_code == 0 && child.out.length > 0 &&
        (!str_eq(key, "sandbox") || json_is_object(json_loads(buf_text(&child.out), 0, NULL)));
    const char *complaint = buf_text(&child.err);
    bool is_unset =
        child.exit_code == 1 && child.out.length == 0 &&
        (!str_contains(complaint, "Error") || str_contains(complaint, "not valid JSON"));
    if (result < 0 || child.signal || !(is_set || is_unset))
        return FAIL(error, "agents.copilot_no_answer", "file", start->file->name);
    start->in_force = is_set ? IN_FORCE_YES : IN_FORCE_NO;
    return session_write(session, "asked/settings.json", "", error);
}

// An option may name a folder that the sandbox then shows, and so may a saved approval.
static bool take_permissions(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const SettingsFile *approvals = copilot_users_file(launch->options.settings, COPILOT_APPROVALS);
    const char *allows_all = str_or(env_get(launch->env, "COPILOT_ALLOW_ALL"), "no");
    strings_extend(&session->runner.argv, session->alias.options);
    // Spelled "true", it would trust the project as well.
    if (str_is_one_of(str_lower(str_trim(allows_all)), "true 1 yes on y"))
        session_set(session, "COPILOT_ALLOW_ALL", "1");
    return !approvals ||
           private_write_bytes(session->home, ".copilot/" COPILOT_APPROVALS, approvals->saved.bytes,
                               approvals->saved.length, error);
}

// The folder may be a link to any other, which the agent can then read.
static void add_users_skills(const Settings *settings, json_t *given) {
    Layers layers = layers_of(settings);
    const char *folder = path_join(layers_folder(&layers, "COPILOT_HOME", ".copilot"), "skills");
    if (os_is_folder(folder))
        settings_merge(given, json_pack("{s[o]}", "skillDirectories", json_text(folder)), true);
}

void copilot_show_folder(json_t *given, const char *folder) {
    settings_merge(given,
                   json_pack("{s{s{s{s[o]}}}}", "sandbox", "userPolicy", "filesystem",
                             "readonlyPaths", json_text(folder)),
                   true);
}

// Its sandbox shows the logs in its folder, and here that is a folder of ours.
static void show_users_logs(const Settings *settings, json_t *given) {
    Layers layers = layers_of(settings);
    const char *folder = path_join(layers_folder(&layers, "COPILOT_HOME", ".copilot"), "logs");
    if (os_is_folder(folder))
        copilot_show_folder(given, folder);
}

json_t *copilot_take_own_settings(Session *session, Error *error) {
    const Settings *settings = session->launch->options.settings;
    const SettingsFile *older = copilot_users_file(settings, "config.json");
    const char *keys = session->launch->routes ? route_keys : SHELL_KEYS;
    CopilotStart *start = session->state;
    start->file = copilot_users_file(settings, "settings.json");
    const char *key = start->file ? key_to_ask_for(start->file, keys) : NULL;
    if (!hold_managed_files(settings, managed_keys, error) || !session_quiet_git(session, error) ||
        !take_permissions(session, error) || (key && !ask_about(session, key, start, error)))
        return NULL;
    bool is_in_force = key && start->in_force == IN_FORCE_YES;
    if (is_in_force && start->file->problem) {
        FAIL(error, "agents.copilot_unparsed", "problem", start->file->problem);
        return NULL;
    }
    if (older && !session_write(session, ".copilot/config.json",
                                json_pretty(key_paths_copy(older->tree, "sandbox")), error))
        return NULL;
    json_t *given = is_in_force ? key_paths_copy(start->file->tree, keys) : json_object();
    add_users_skills(settings, given);
    show_users_logs(settings, given);
    json_put(given, "disableAllHooks", json_true());
    json_put(given, "ide", json_pack("{sb}", "autoConnect", false));
    return given;
}

static void explain_why_off(const Settings *settings, const CopilotStart *start,
                            LaunchResult *launched) {
    SettingsAccount *account = &launched->settings;
    const char *name = start->file ? start->file->name : "~/.copilot/settings.json";
    const json_t *on = start->file ? key_path_get(start->file->tree, switch_key) : NULL;
    account->cause = on ? DETAIL("sandbox_key_not_true", "key", switch_key, "place", name)
                        : DETAIL("sandbox_never_on", "key", switch_key);
    account->next_step = DETAIL("turn_sandbox_on", "key", switch_key, "file", name);
    if (start->in_force == IN_FORCE_NO) {
        account->cause = DETAIL("sandbox_file_ignored", "file", name);
        account->next_step = DETAIL("copilot_mend_file", "file", name);
    } else if (json_is_true(on)) {
        const SettingsFile *older = copilot_users_file(settings, "config.json");
        bool is_overruled = older && json_object_get(older->tree, "sandbox");
        account->cause =
            is_overruled ? DETAIL("sandbox_key_not_true", "key", switch_key, "place", older->name)
                         : DETAIL("copilot_cannot_sandbox");
        account->next_step = is_overruled
                                 ? DETAIL("turn_sandbox_on", "key", switch_key, "file", older->name)
                                 : DETAIL("copilot_see_needs");
    }
}

void copilot_account(Session *session, LaunchResult *launched) {
    const Settings *settings = session->launch->options.settings;
    const CopilotStart *start = session->state;
    if (start->file) {
        SettingsLayer *layer = layer_of(settings, start->file, &launched->settings);
        layer->in_force = start->in_force;
        if (start->in_force == IN_FORCE_NO)
            layer->reason = DETAIL("copilot_dropped");
    }
    note_switched_off(settings, "hooks statusLine enabledPlugins", &launched->settings);
    if (str_eq(launched->claim, "off"))
        explain_why_off(settings, start, launched);
}
