// Handing settings back to Codex, in a file that is not where they were written.
#include "base/glob.h"
#include "base/path.h"
#include "base/toml.h"
#include "settings/codex_rules.h"
#include "settings/settings.h"

static const char *assignment(const char *key, json_t *value) {
    bool is_bare = *key && !key[strspn(key, "abcdefghijklmnopqrstuvwxyz_")];
    return str_format("%s = %s", is_bare ? key : toml_quote(key), codex_toml_value(value));
}

// JSON's strings, numbers and booleans are TOML's too.
const char *codex_toml_value(json_t *value) {
    Strings parts = {0};
    const char *key;
    json_t *member;
    size_t index;
    json_array_foreach (value, index, member)
        LIST_ADD(parts, codex_toml_value(member));
    json_object_foreach (value, key, member)
        LIST_ADD(parts, assignment(key, member));
    if (json_is_array(value) || json_is_object(value))
        return str_format(json_is_array(value) ? "[%s]" : "{%s}", strings_join(parts, ","));
    return json_is_string(value) ? toml_quote(json_string_value(value)) : json_compact(value);
}

const char *codex_toml(json_t *table) {
    Buf text = {0};
    const char *key;
    json_t *value;
    json_object_foreach (table, key, value)
        buf_line(&text, assignment(key, value));
    return buf_text(&text);
}

static void spell_out(json_t *value, bool is_path, const SettingsFile *file, const char *workdir) {
    const char *key;
    json_t *member;
    size_t index;
    json_array_foreach (value, index, member)
        spell_out(member, is_path, file, workdir);
    json_object_foreach (value, key, member)
        spell_out(member, glob_match_any("writable_roots|*_file|model_catalog_json", key), file,
                  workdir);
    if (!is_path || !json_is_string(value))
        return;
    const char *path = codex_path(file, json_string_value(value));
    json_string_set(value, path[0] == '~' ? path : path_anchored(path, workdir));
}

json_t *codex_portable(const SettingsFile *file, const char *workdir) {
    json_t *copy = json_deep_copy(file->tree);
    spell_out(copy, false, file, workdir);
    return copy;
}

json_t *settings_to_codex(const Settings *settings, const char *workdir, Error *error) {
    if (!settings_need_dialect(settings, settings->dialect == DIALECT_CODEX, "Codex", error))
        return NULL;
    json_t *merged = json_object();
    EACH (file, settings->files)
        if (!file->passed_over.code && file->scope != SCOPE_MANAGED && codex_is_config(file))
            settings_merge(merged, codex_portable(file, workdir), false);
    const char *form;
    if (codex_deciding_file(settings, &form))
        json_object_del(merged,
                        str_eq(form, "sandbox_mode") ? "default_permissions" : "sandbox_mode");
    return merged;
}
