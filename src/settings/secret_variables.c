#include "settings/secret_variables.h"

#include "base/path.h"
#include "base/redact.h"
#include "os/os.h"
#include "settings/key_paths.h"
#include "settings/layers.h"

bool variable_holds_secret(const char *name, const char *value) {
    enum { SHORTEST_SECRET = 6 };
    bool looks_secret =
        redact_is_secret_name(name) || (!strchr(value, ' ') && !str_eq(redact_text(value), value));
    return strlen(value) >= SHORTEST_SECRET && looks_secret &&
           !str_contains(str_lower(name), "public") &&
           !(path_is_absolute(value) && os_exists(path_parent(value)) && os_exists(value));
}

// A number there is a limit, such as that on a model's tokens.
Strings settings_secret_variables(const Settings *settings) {
    static const char *const keys[DIALECT_COUNT] = {
        [DIALECT_CLAUDE] = "env", [DIALECT_CODEX] = "shell_environment_policy.set"};
    const char *key = keys[settings->dialect], *name;
    json_t *variables = key ? key_path_get(settings->merged, key) : NULL, *value;
    Strings names = {0};
    json_object_foreach (variables, name, value) {
        const char *text = str_or(json_string_value(value), "");
        if (variable_holds_secret(name, text) && text[strspn(text, "0123456789")])
            LIST_ADD(names, name);
    }
    return names;
}

const char *settings_file_of_variables(const Settings *settings) {
    Layers layers = layers_of(settings);
    const char *path = path_join(layers_folder(&layers, "CODEX_HOME", ".codex"), ".env");
    return settings->dialect == DIALECT_CODEX && os_exists(path) ? path : NULL;
}
