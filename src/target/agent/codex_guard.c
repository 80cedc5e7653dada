// Codex reads a project's and an administrator's files itself, and nothing that they name may run.
// So each key must be let through here, or be overridden.
#include "base/glob.h"
#include "base/path.h"
#include "settings/layers.h"
#include "target/agent/codex.h"
#include "target/agent/inert.h"
#include "target/managed_files.h"

// What is measured, and what only steers the model or the screen.
static const char let_through[] = "sandbox_mode|sandbox_workspace_write|default_permissions|"
                                  "permissions|projects|project_*|features|"
                                  "approval*|*instructions|*instructions_file|*_prompt|*_prompt_"
                                  "file|review_model|model_catalog_json|agents|"
                                  "tui|notice|tools|skills|apps|memories|history|file_opener|"
                                  "windows|desktop|auto_review|profiles";
// Overridden, or of no use once the model, hooks and plugins are.
static const char turned_off[] =
    "model|model_provider|model_providers|*_base_url|analytics|otel|notify|hooks|plugins|"
    "marketplaces|"
    "mcp_servers|mcp_oauth_*|sqlite_home|log_dir|cli_auth_credentials_store|forced_*";

const char *codex_file_of_layer(const json_t *layer) {
    const json_t *name = json_object_get(layer, "name");
    const char *folder = json_get_text(name, "dotCodexFolder");
    return folder ? path_join(folder, "config.toml") : json_get_text(name, "file");
}

const char *codex_type_of_layer(const json_t *layer) {
    return json_text_in(json_object_get(layer, "name"), "type");
}

// The first key that Codex knows, and that may name something; or NULL.
static const char *key_not_held(const Session *session, const json_t *known, json_t *config,
                                bool can_override) {
    const char *key;
    json_t *value;
    json_object_foreach (config, key, value) {
        bool is_held = glob_match_any(turned_off, key) ? can_override
                       : str_eq(key, "shell_environment_policy")
                           ? can_override || !json_object_get(value, "set")
                           : glob_match_any(let_through, key) ||
                                 names_nothing(value, session->launch->workdir);
        if (!is_held && json_object_get(known, key))
            return key;
    }
    return NULL;
}

// Each server is turned off, and most variables keep the value that they have without the file.
static void override_layer(const Session *session, json_t *config, json_t *overrides) {
    json_t *servers = json_object(), *variables = json_object(), *value;
    const char *name;
    json_object_foreach (json_object_get(config, "mcp_servers"), name, value)
        json_put(servers, name, json_pack("{sb}", "enabled", false));
    json_object_foreach (
        json_object_get(json_object_get(config, "shell_environment_policy"), "set"), name, value)
        if (!str_is_one_of(name, CODEX_TEMP_VARIABLES))
            json_put_text(variables, name, str_or(env_get(session->runner.env, name), ""));
    json_object_update_recursive(overrides,
                                 json_pack("{so s{so}}", "mcp_servers", servers,
                                           "shell_environment_policy", "set", variables));
}

// It beats the command line, so only the mirror can take anything out of it.
static bool guard_managed(const Session *session, const json_t *known, const char *path,
                          json_t *config, Error *error) {
    const char *key = key_not_held(session, known, config, false);
    return !key ||
           (path &&
            managed_replace(session->launch, path, codex_toml(codex_part_with_trust(config)))) ||
           FAIL(error, "target.managed_needs_mirror", "place", str_or(path, "codex"), "key", key);
}

bool codex_guard_layers(const Session *session, const json_t *answer, json_t *overrides,
                        Error *error) {
    const json_t *known = json_object_get(answer, "config");
    json_t *layer;
    size_t index;
    json_array_foreach (json_object_get(answer, "layers"), index, layer) {
        json_t *config = json_object_get(layer, "config");
        const char *type = codex_type_of_layer(layer), *path = codex_file_of_layer(layer);
        if (json_get_text(layer, "disabledReason") || str_is_one_of(type, "user sessionFlags"))
            continue;
        if (!str_is_one_of(type, "project system")) {
            if (!guard_managed(session, known, path, config, error))
                return false;
            continue;
        }
        const char *key = key_not_held(session, known, config, true);
        if (key)
            return FAIL(error, "target.cannot_hold", "place", path, "key", key);
        override_layer(session, config, overrides);
    }
    return true;
}

// An administrator can insist on hooks, and on the features that we turn off.
static bool guard_requirements(const Launch *launch, Error *error) {
    EACH (file, launch->options.settings->files) {
        if (file->scope != SCOPE_MANAGED || !str_eq(path_name(file->name), "requirements.toml"))
            continue;
        if (file->is_opaque)
            return FAIL(error, "target.opaque_file", "problem", file->problem);
        const char *removed;
        json_t *kept = codex_harmless_requirements(file->tree, &removed);
        if (removed && !managed_replace(launch, file->name, codex_toml(kept)))
            return FAIL(error, "target.managed_needs_mirror", "place", file->name, "key", removed);
    }
    return true;
}

// Its commands then run under another program or on another machine, where we measure nothing.
static bool has_no_other_environment(const Settings *settings, Error *error) {
    Layers layers = layers_of(settings), apart = {&(Settings){.dialect = DIALECT_CODEX}};
    const char *path =
        path_join(layers_folder(&layers, "CODEX_HOME", ".codex"), "environments.toml");
    const SettingsFile *file = layers_add(&apart, SCOPE_USER, path);
    return !file || !(file->problem || json_object_get(file->tree, "environments")) ||
           FAIL(error, "target.cannot_hold", "place", path, "key", "environments");
}

bool codex_guard_files(const Launch *launch, Error *error) {
    return has_no_other_environment(launch->options.settings, error) &&
           guard_requirements(launch, error);
}
