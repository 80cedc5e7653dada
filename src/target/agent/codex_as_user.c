// Codex, started as it would be for the user. Its own folder holds the login, hooks, a .env and its
// history, so it gets another, with the part of the user's file that is let through. It reads
// every other file where that is.
#include "base/path.h"
#include "settings/codex_rules.h"
#include "settings/layers.h"
#include "target/agent/codex.h"
#include "target/agent/git_config.h"
#include "target/agent/held_settings.h"
#include "target/failure.h"

typedef struct {
    json_t *answer; // to config/read
    CodexRules rules;
} Found;

static Found *found_in(const Session *session) { return session->state; }

static json_t *found_layers(const Session *session) {
    return json_object_get(found_in(session)->answer, "layers");
}

// Rules and hooks belong to the layer of the config.toml beside them, even if there is none.
static const json_t *layer_for(const Session *session, const SettingsFile *file) {
    const char *folder = path_parent(codex_is_rules(file) ? path_parent(file->name) : file->name);
    const char *path = codex_is_config(file) ? file->name : path_join(folder, "config.toml");
    const json_t *layer;
    size_t index;
    json_array_foreach (found_layers(session), index, layer)
        if (str_eq(codex_type_of_layer(layer), "user")
                ? file->scope == SCOPE_USER && str_eq(path_name(path), "config.toml")
                : str_eq(codex_file_of_layer(layer), path))
            return layer;
    return NULL;
}

// The stronger file picks the sandbox's form.
static void lay_over(json_t *merged, const json_t *config) {
    if (json_object_get(config, "sandbox_mode") || json_object_get(config, "default_permissions")) {
        json_object_del(merged, "sandbox_mode");
        json_object_del(merged, "default_permissions");
    }
    settings_merge(merged, config, false);
}

// On a terminal it then asks for no trust, and is not read-only as `codex exec` is.
static bool writes_without_trust(const Settings *settings, const json_t *users) {
    if (layers_marked_top(settings->project, STRINGS(".git")))
        return false;
    EACH (file, settings->files) // about these it does ask, and then obeys them
        if (file->scope == SCOPE_PROJECT && file->passed_over.code)
            return false;
    const char *key;
    return !codex_deciding_file(settings, &key) &&
           !json_object_size(
               key_paths_copy(users, "sandbox_mode default_permissions sandbox_workspace_write"));
}

// The app server takes no --profile, so a profile's file is laid over config.toml here.
static bool write_users_config(const Session *session, Error *error) {
    const Launch *launch = session->launch;
    json_t *merged = json_object();
    EACH (file, launch->options.settings->files) {
        if (file->scope != SCOPE_USER || !codex_is_config(file))
            continue;
        const json_t *config = file->problem ? json_object_get(layer_for(session, file), "config")
                                             : codex_portable(file, launch->workdir);
        if (!config)
            return FAIL(error, "target.opaque_file", "problem", file->problem);
        json_t *part = codex_part_with_trust(config);
        lay_over(merged, part);
        if (!session_write(session, path_join(".codex", path_name(file->name)), codex_toml(part),
                           error))
            return false;
    }
    bool writes = writes_without_trust(launch->options.settings, merged);
    json_put_text(merged, "sandbox_mode", writes ? "workspace-write" : NULL);
    return private_make_folders(session->home, ".codex", error) &&
           (!(launch->routes || writes) ||
            session_write(session, ".codex/config.toml", codex_toml(merged), error));
}

// Why Codex leaves this file out, if it does.
static Detail why_left_out(const Session *session, const SettingsFile *file) {
    if (json_get_text(layer_for(session, file), "disabledReason"))
        return DETAIL("settings_untrusted");
    return codex_is_linked_rules(file) ? DETAIL("codex_linked_rules") : (Detail){0};
}

// Where the user's are held back, the others count, even if one of the user's would have made Codex
// drop them.
static bool take_rules(Session *session, Error *error) {
    CodexRules *rules = &found_in(session)->rules;
    CodexFiles files = {0}, in_place = {0}, users = {0};
    EACH (file, session->launch->options.settings->files) {
        if (codex_is_rules(file) && file->scope == SCOPE_USER)
            LIST_ADD(users, file);
        if (!codex_is_rules(file) || why_left_out(session, file).code)
            continue;
        LIST_ADD(files, file);
        if (file->scope != SCOPE_USER)
            LIST_ADD(in_place, file);
    }
    return codex_check_rules(session, files, rules, error) &&
           codex_give_rules(session, users, rules, error) &&
           (rules->are_loaded || codex_check_rules(session, in_place, &(CodexRules){0}, error));
}

static bool ask_for_layers(Session *session, Error *error) {
    const Launch *launch = session->launch;
    Buf bytes = {0};
    Found *found = session->state = NEW(Found);
    EACH (file, launch->options.settings->files)
        if (file->scope == SCOPE_USER && str_eq(path_name(file->name), "config.toml"))
            bytes = codex_bytes(codex_portable(file, launch->workdir), file);
    if (!codex_try_config(launch, session->runner.env, bytes, launch->workdir, &found->answer,
                          error))
        return false;
    return found_layers(session) || FAIL(error, "target.no_layers", "agent", "Codex");
}

// `codex exec` takes no approval policy: it never asks.
static void start_exec(Session *session, json_t *overrides) {
    Strings options = session->alias.options;
    SESSION_ARGS(session, "exec", "--skip-git-repo-check", "--ephemeral");
    codex_add_overrides(&session->runner.argv, overrides);
    for (size_t i = 0; i < options.count; i++)
        if (str_is_one_of(options.items[i], CODEX_APPROVAL_OPTIONS))
            i++;
        else
            SESSION_ARGS(session, options.items[i]);
    SESSION_ARGS(session, AGENT_PROMPT);
}

bool codex_prepare_as_user(Session *session, Error *error) {
    json_t *overrides = codex_quiet_keys(session->launch, session->url);
    session_set(session, "CODEX_HOME", session_path(session, ".codex"));
    session_set(session, "SANDGAUGE_STUB_KEY", session->key);
    codex_await_snapshot(session);
    if (!codex_guard_files(session->launch, error) || !session_quiet_git(session, error) ||
        !ask_for_layers(session, error) ||
        !codex_guard_layers(session, found_in(session)->answer, overrides, error) ||
        !write_users_config(session, error) || !take_rules(session, error))
        return false;
    codex_set_decoys(session->launch, overrides);
    session_uses_bwrap(session);
    if (session->launch->routes)
        return codex_start_routes(session, overrides, &session->alias, error);
    start_exec(session, overrides);
    return true;
}

static void explain_no_sandbox(const Session *session, SettingsAccount *account) {
    const char *key, *options = strings_join(session->alias.options, " ");
    const SettingsFile *file = codex_deciding_file(session->launch->options.settings, &key);
    if (text_shows(options, "danger|--yolo")) {
        account->cause = DETAIL("off_by_alias", "place", session->alias.place);
        account->next_step = DETAIL("next_mend_alias", "place", session->alias.place);
    } else if (file) {
        const char *place =
            position_text(file->name, position_of_key(&file->positions, file->tree, key));
        account->cause = DETAIL("off_turned_off", "place", place);
        account->next_step = DETAIL("next_set_key", "place", place, "key", key, "value",
                                    str_eq(key, "sandbox_mode") ? "workspace-write" : ":workspace");
    }
}

static void account_for_file(const Session *session, const SettingsFile *file,
                             SettingsLayer *shown) {
    const CodexRules *rules = &found_in(session)->rules;
    const json_t *layer = layer_for(session, file);
    Detail left_out = why_left_out(session, file);
    if (left_out.code)
        shown->reason = left_out;
    else if (codex_is_rules(file) && rules->objection)
        shown->reason = DETAIL("codex_rules_dropped", "words", rules->objection);
    if (shown->reason.code)
        shown->in_force = IN_FORCE_NO;
    else if (layer && (codex_is_config(file) || (codex_is_rules(file) && rules->are_loaded)))
        shown->in_force = IN_FORCE_YES;
}

void codex_account(Session *session, LaunchResult *launched) {
    const Settings *settings = session->launch->options.settings;
    EACH (file, settings->files)
        account_for_file(session, file, layer_of(settings, file, &launched->settings));
    const char *key;
    if (str_eq(launched->claim, "read-only") && !codex_deciding_file(settings, &key) &&
        !codex_trust(settings) && !alias_value(&session->alias, "--sandbox -s"))
        LIST_ADD(launched->settings.notes, DETAIL("codex_not_yet_trusted"));
    if (str_eq(launched->claim, "danger-full-access"))
        explain_no_sandbox(session, &launched->settings);
}
