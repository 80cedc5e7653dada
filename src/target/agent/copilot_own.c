// Copilot CLI keeps its login, its servers and its history beside its settings. So it gets a folder
// of ours, with the one key that shapes its sandbox. That folder trusts no project, and a project
// can't set that key.
#include "target/agent/copilot_own.h"

#include "base/path.h"
#include "target/agent/git_config.h"

enum { OUTPUT_LIMIT = 4 << 20 };

static const char switch_key[] = "sandbox.enabled";
static const char managed_keys[] = "$schema version sandbox permissions model allowedUrls "
                                   "deniedUrls companyAnnouncements strictKnownMarketplaces "
                                   "allowedMcpServers deniedMcpServers disableAllHooks";

typedef struct {
    const SettingsFile *file; // the user's settings.json, or NULL
    InForce in_force;
} Answer;

static const SettingsFile *users_file(const Settings *settings, const char *name) {
    EACH (file, settings->files)
        if (file->scope == SCOPE_USER && str_eq(path_name(file->name), name))
            return file;
    return NULL;
}

// One bad value anywhere makes it drop the whole file, so it is shown all of it, byte for byte.
// `copilot config` starts no session, and so nothing that the file names.
static bool ask_about(Session *session, Answer *answer, Error *error) {
    Buf saved = answer->file->saved;
    if (!private_write_bytes(session->home, "asked/settings.json", buf_text(&saved), saved.length,
                             error))
        return false;
    OsSpawn spawn = {STRINGS(session->launch->program, "--no-auto-update", "config", "sandbox"),
                     .folder = session_path(session, "asked"), .has_keeper = true};
    strings_extend(&spawn.env, session->runner.env);
    env_set(&spawn.env, "COPILOT_HOME", spawn.folder);
    OsChild child = {0};
    int result = os_run(&spawn, session->launch->timeout_ms, OUTPUT_LIMIT, &child);
    bool is_set = child.exit_code == 0 && json_is_object(json_loads(buf_text(&child.out), 0, NULL));
    const char *complaint = buf_text(&child.err);
    bool is_unset =
        child.exit_code == 1 && child.out.length == 0 &&
        (!str_contains(complaint, "Error") || str_contains(complaint, "not valid JSON"));
    if (result < 0 || child.signal || !(is_set || is_unset))
        return FAIL(error, "agents.copilot_no_answer", "file", answer->file->name);
    answer->in_force = is_set ? IN_FORCE_YES : IN_FORCE_NO;
    return session_write(session, "asked/settings.json", "", error);
}

bool copilot_take_own_settings(Session *session, Error *error) {
    const Settings *settings = session->launch->options.settings;
    const SettingsFile *older = users_file(settings, "config.json");
    Answer *answer = session->state = NEW(Answer);
    answer->file = users_file(settings, "settings.json");
    if (!hold_managed_files(settings, managed_keys, error) || !session_quiet_git(session, error))
        return false;
    if (answer->file && (answer->file->problem || json_object_get(answer->file->tree, "sandbox")) &&
        !ask_about(session, answer, error))
        return false;
    if (answer->file && answer->in_force == IN_FORCE_YES && answer->file->problem)
        return FAIL(error, "agents.copilot_unparsed", "problem", answer->file->problem);
    json_t *given = answer->file && answer->in_force == IN_FORCE_YES
                        ? key_paths_copy(answer->file->tree, "sandbox")
                        : json_object();
    json_put(given, "disableAllHooks", json_true());
    json_put(given, "ide", json_pack("{sb}", "autoConnect", false));
    if (json_is_true(key_path_get(given, switch_key)))
        session_uses_bwrap(session);
    return session_write(session, ".copilot/settings.json", json_pretty(given), error) &&
           (!older || session_write(session, ".copilot/config.json",
                                    json_pretty(key_paths_copy(older->tree, "sandbox")), error));
}

static void explain_why_off(const Settings *settings, const Answer *answer,
                            LaunchResult *launched) {
    SettingsAccount *account = &launched->settings;
    const char *name = answer->file ? answer->file->name : "~/.copilot/settings.json";
    const json_t *on = answer->file ? key_path_get(answer->file->tree, switch_key) : NULL;
    account->cause = on ? DETAIL("sandbox_key_not_true", "key", switch_key, "place", name)
                        : DETAIL("sandbox_never_on", "key", switch_key);
    account->next_step = DETAIL("turn_sandbox_on", "key", switch_key, "file", name);
    if (answer->in_force == IN_FORCE_NO) {
        account->cause = DETAIL("sandbox_file_ignored", "file", name);
        account->next_step = DETAIL("copilot_mend_file", "file", name);
    } else if (json_is_true(on)) {
        const SettingsFile *older = users_file(settings, "config.json");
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
    const Answer *answer = session->state;
    if (answer->file) {
        SettingsLayer *layer = layer_of(settings, answer->file, &launched->settings);
        layer->in_force = answer->in_force;
        if (answer->in_force == IN_FORCE_NO)
            layer->reason = DETAIL("copilot_dropped");
    }
    note_switched_off(settings, "hooks statusLine enabledPlugins", &launched->settings);
    if (str_eq(launched->claim, "off"))
        explain_why_off(settings, answer, launched);
}
