#include "settings/secret_variables.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/redact.h"
#include "os/os.h"
#include "settings/gemini.h"
#include "settings/key_paths.h"
#include "settings/layers.h"
#include "settings/settings.h"

// Of the known shapes, only a JWT and Google's key are handed to browsers.
static bool is_for_the_public(const char *name, const char *value) {
    name = str_format("_%s_", str_lower(name));
    return glob_match_any("*_public_*|*publickey*", name) &&
           !glob_match_any("*passw*|*secret*|*private*", name) &&
           (!redact_has_token(value) || glob_match_any("*eyJ*|*AIza*", value));
}

bool variable_holds_secret(const char *name, const char *value) {
    enum { SHORTEST_SECRET = 6 };
    // A key may be meant for the public, but the password in DATABASE_PUBLIC_URL is not.
    if (redact_has_url_password(value))
        return true;
    bool looks_secret = redact_is_secret_name(name) || redact_has_token(value) ||
                        (!strchr(value, ' ') && !str_eq(redact_text(value), value));
    return strlen(value) >= SHORTEST_SECRET && looks_secret && !is_for_the_public(name, value) &&
           !(path_is_absolute(value) && os_exists(path_parent(value)) && os_exists(value));
}

// A number there is a limit, such as that on a model's tokens.
static void add_secrets(json_t *variables, Strings *names) {
    const char *name;
    json_t *value;
    json_object_foreach (variables, name, value) {
        const char *text = str_or(json_string_value(value), "");
        if (variable_holds_secret(name, text) && text[strspn(text, "0123456789")])
            strings_add_once(names, name);
    }
}

json_t *settings_variables(const Settings *settings) {
    json_t *variables = json_object();
    if (settings->dialect == DIALECT_CODEX)
        json_object_update(variables,
                           key_path_get(settings->merged, "shell_environment_policy.set"));
    if (settings->dialect == DIALECT_CLAUDE) {
        json_object_update(variables, json_object_get(settings->record.tree, "env"));
        json_object_update(variables, json_object_get(settings->merged, "env"));
    }
    return variables;
}

Strings settings_secret_variables(const Settings *settings) {
    Strings names = {0};
    add_secrets(settings_variables(settings), &names);
    return names;
}

// One in the project is left to the check of the project's .env.
static const char *geminis_file(const Settings *settings) {
    const char *own = path_join(gemini_user_folder(settings), ".env");
    const char *file = gemini_nearest_dotenv(settings->project, gemini_ignores_dotenv(settings));
    if (file && path_within(file, settings->project) && !str_eq(file, own))
        return NULL;
    return str_or(file, os_exists(own) ? own : path_join(path_parent(path_parent(own)), ".env"));
}

const char *settings_file_of_variables(const Settings *settings) {
    Layers layers = layers_of(settings);
    const char *path = NULL;
    if (settings->dialect == DIALECT_CODEX)
        path = path_join(layers_folder(&layers, "CODEX_HOME", ".codex"), ".env");
    if (settings->dialect == DIALECT_GEMINI && gemini_trusts_project(settings))
        path = geminis_file(settings);
    return path && os_exists(path) && !os_is_folder(path) ? path : NULL;
}

// The first is one that no list of secrets' names has.
Strings settings_loadable_variables(const Settings *settings) {
    Strings names = STRINGS("SANDGAUGE_LOADED");
    EACH (rule, settings->rules) {
        const char *name = str_replace(str_replace(rule->pattern, "*", "_TOKEN_"), "?", "X");
        if (rule->access == ACCESS_VARIABLE && rule->allows && redact_is_secret_name(name))
            strings_add_once(&names, name);
    }
    return names;
}
