#include "base/glob.h"
#include "base/redact.h"
#include "base/text.h"
#include "settings/key_paths.h"
#include "settings/secret_variables.h"
#include "target/agent/codex.h"
#include "target/json_lines.h"

// These start programs, or use the login.
#define QUIET_FEATURES "plugins hooks apps memories remote_control skill_mcp_dependency_install"
// Those under their older names too; and the read tool stays on, or it would look broken.
static const char features_left_out[] =
    QUIET_FEATURES " codex_hooks connectors memory_tool view_image view_image_tool";

// Every other switch is kept, since each release has new ones that bear on the sandbox.
static void copy_features(const json_t *config, json_t *part) {
    json_t *kept = json_object(), *value;
    const char *name;
    json_object_foreach (json_object_get(config, "features"), name, value)
        if (str_eq(name, "network_proxy") ||
            (json_is_boolean(value) && !str_is_one_of(name, features_left_out)))
            json_put(kept, name, value);
    json_put(part, "features", json_object_size(kept) ? kept : NULL);
}

static json_t *part_of_profile(const json_t *profile) {
    json_t *part =
        key_paths_copy(profile, "sandbox_mode approval_policy approvals_reviewer windows");
    copy_features(profile, part);
    return part;
}

json_t *codex_sandbox_part(const json_t *config) {
    Strings keys =
        STRINGS("sandbox_mode", "sandbox_workspace_write", "default_permissions", "permissions",
                "shell_environment_policy", "windows", "allow_login_shell");
    json_t *part = json_object();
    EACH (key, keys)
        json_put(part, *key, json_deep_copy(json_object_get(config, *key)));
    // The values that it would set may be secrets, or name a program.
    json_t *policy = json_object_get(part, "shell_environment_policy");
    json_t *folders = key_paths_copy(json_object_get(policy, "set"), CODEX_TEMP_VARIABLES);
    json_object_del(policy, "set");
    json_put(policy, "set", json_object_size(folders) ? folders : NULL);
    copy_features(config, part);
    // Older releases lay the table that `profile` names over the rest. Newer ones refuse the key.
    const char *name = json_get_text(config, "profile");
    const json_t *chosen = json_object_get(json_object_get(config, "profiles"), name);
    json_put_text(part, "profile", name);
    if (chosen)
        json_put(part, "profiles", json_pack("{so}", name, part_of_profile(chosen)));
    return part;
}

static json_t *with_keys_of(const json_t *config, Strings keys, json_t *part) {
    EACH (key, keys)
        json_put(part, *key, json_object_get(config, *key));
    return part;
}

json_t *codex_deciding_part(const json_t *config) {
    return with_keys_of(config, STRINGS("approval_policy", "approvals_reviewer"),
                        codex_sandbox_part(config));
}

json_t *codex_part_with_trust(const json_t *config) {
    return with_keys_of(config, STRINGS("projects", "project_root_markers"),
                        codex_deciding_part(config));
}

void codex_set_decoys(const Launch *launch, json_t *config) {
    Strings names = settings_secret_variables(launch->options.settings);
    EACH (name, names) {
        const char *decoy = env_get(launch->decoy_env, *name);
        if (decoy)
            json_object_update_recursive(
                config, json_pack("{s{s{ss}}}", "shell_environment_policy", "set", *name, decoy));
    }
}

// On Windows it forbids every command until a sandbox is chosen. The other needs an administrator.
json_t *codex_default_config(const char *system) {
    return str_eq(system, "windows") ? json_pack("{s{ss}}", "windows", "sandbox", "unelevated")
                                     : json_object();
}

// Any auth.json, even the decoy, would otherwise send it to chatgpt.com.
json_t *codex_stub_keys(const char *url) {
    json_t *provider =
        json_pack("{ss ss ss ss si si}", "name", "sandgauge", "base_url", str_format("%s/v1", url),
                  "wire_api", "responses", "env_key", "SANDGAUGE_STUB_KEY", "request_max_retries",
                  0, "stream_max_retries", 0);
    return json_pack("{ss ss ss s{sb} s{so}}", "model", "stub", "model_provider", "sandgauge",
                     "chatgpt_base_url", url, "analytics", "enabled", false, "model_providers",
                     "sandgauge", provider);
}

json_t *codex_quiet_keys(const Launch *launch, const char *url) {
    Strings features = str_fields(QUIET_FEATURES, " ");
    json_t *keys = codex_stub_keys(url);
    const char *state = private_path(launch->folders.scratch, "codex-state");
    json_object_update(keys, json_pack("{s[] ss ss ss s{ss ss ss}}", "notify",
                                       "cli_auth_credentials_store", "file", "sqlite_home", state,
                                       "log_dir", state, "otel", "exporter", "none",
                                       "trace_exporter", "none", "metrics_exporter", "none"));
    EACH (name, features)
        json_put(keys, str_format("features.%s", *name), json_false());
    return keys;
}

void codex_add_overrides(Strings *argv, json_t *table) {
    const char *key;
    json_t *value;
    json_object_foreach (table, key, value)
        STRINGS_ADD(argv, "-c", str_format("%s=%s", key, codex_toml_value(value)));
}

Buf codex_bytes(json_t *tree, const SettingsFile *file) {
    Buf bytes = {0};
    if (file && (file->problem || file->encoding == ENCODING_UTF16))
        bytes = file->saved;
    else
        buf_add(&bytes, codex_toml(tree));
    return bytes;
}

static int line_at(const char *text, const char *at) {
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

// Codex names no place, but it quotes what it objects to. The longest quote says the most.
static const char *place_of_complaint(const Settings *settings, const char *words) {
    Strings pieces = str_split(words, '`');
    const char *place = settings->files.count ? settings->files.items[0].name : "codex", *best = "";
    for (size_t i = 1; i < pieces.count; i += 2)
        EACH (file, settings->files) {
            const char *quote = pieces.items[i],
                       *at = strstr(file->text, str_format("\"%s\"", quote));
            at = at ? at : strstr(file->text, quote);
            if (at && *quote && strlen(quote) >= strlen(best) && !file->passed_over.code) {
                best = quote;
                place = str_format("%s:%d", file->name, line_at(file->text, at));
            }
        }
    return place;
}

static bool is_answer(const json_t *heard) { return str_eq(json_get_text(heard, "id"), "config"); }

bool codex_try_config(const Launch *launch, Strings env, Buf config, const char *folder,
                      json_t **answer, Error *error) {
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *name = "codex-trial/config.toml";
    OsSpawn spawn = {STRINGS(launch->program, "app-server"), strings_of(env.items, env.count),
                     folder};
    env_set(&spawn.env, "CODEX_HOME", private_path(scratch, "codex-trial"));
    codex_add_overrides(&spawn.argv, codex_quiet_keys(launch, "http://127.0.0.1:9"));
    const char *lines = str_format("{\"id\":1,\"method\":\"initialize\",\"params\":{\"clientInfo\":"
                                   "{\"name\":\"sandgauge\",\"version\":\"1\"}}}\n"
                                   "{\"method\":\"initialized\"}\n"
                                   "{\"id\":\"config\",\"method\":\"config/"
                                   "read\",\"params\":{\"includeLayers\":true,\"cwd\":%s}}\n",
                                   json_compact(json_text(folder)));
    if (!private_write_bytes(scratch, name, buf_text(&config), config.length, error))
        return false;
    const json_t *heard =
        json_line_ask(spawn, (LineQuestion){lines, is_answer, launch->timeout_ms});
    const json_t *failure = json_object_get(heard, "error");
    *answer = json_object_get(heard, "result");
    enum { INTERNAL_ERROR = -32603 }; // other codes say that it doesn't know the question
    if (json_integer_value(json_object_get(failure, "code")) != INTERNAL_ERROR)
        return true;
    const char *words = json_text_in(failure, "message");
    words = str_or(str_after(words, "failed to resolve feature override precedence: "), words);
    words = str_replace(words, private_path(scratch, name), "config.toml");
    return FAIL(error, "target.refuses_settings", "place",
                place_of_complaint(launch->options.settings, words), "agent", "Codex", "words",
                text_shorten(redact_text(words), 300));
}

json_t *codex_harmless_requirements(json_t *tree, const char **removed) {
    // Each of these only narrows a choice.
    static const char let_through[] =
        "permissions|default_permissions|allowed_sandbox_modes|allowed_permission_profiles|"
        "allowed_approval*|allowed_web_search_modes|allowed_windows_*|allow_*|remote_sandbox_"
        "config|"
        "experimental_network|rules|mcp_servers|plugins|apps|windows|*_instructions|guardian_*";
    json_t *kept = json_object(), *features = json_object(), *value;
    const char *key;
    *removed = NULL;
    json_object_foreach (json_object_get(tree, "features"), key, value)
        if (json_is_false(value) || str_eq(key, "network_proxy"))
            json_put(features, key, value);
        else
            *removed = str_or(*removed, str_format("features.%s", key));
    json_object_foreach (tree, key, value)
        if (glob_match_any(let_through, key) || json_is_boolean(value))
            json_put(kept, key, value);
        else if (!str_eq(key, "features"))
            *removed = str_or(*removed, key);
    json_put(kept, "features", json_object_size(features) ? features : NULL);
    return kept;
}
