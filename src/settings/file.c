#include "settings/file.h"

#include "base/jsonc.h"
#include "base/toml.h"
#include "settings/codex_rules.h"
#include "settings/dialects.h"

const char *scope_name(Scope scope) {
    static const char *const names[] = {
        [SCOPE_SYSTEM] = "system", [SCOPE_USER] = "user",   [SCOPE_PROJECT] = "project",
        [SCOPE_LOCAL] = "local",   [SCOPE_OTHER] = "given", [SCOPE_MANAGED] = "managed"};
    return names[scope];
}

static void keep_repeated_keys(Settings *settings, SettingsFile *file) {
    if (file->positions.repeats.count == 0)
        return;
    Position first = position_at(&file->positions, file->positions.repeats.items[0]);
    LIST_ADD(settings->warnings,
             str_format("%s: %s", position_text(file->name, first), MSG("settings.repeated_key")));
    SettingsFile *renamed = NEW(SettingsFile);
    *renamed = *file;
    renamed->text = positions_rename_repeats(&file->positions);
    renamed->tree = json_loads(renamed->text, 0, NULL);
    renamed->positions = positions_of_json(renamed->text, strlen(renamed->text), renamed->tree);
    file->with_repeats = renamed;
}

// JavaScript takes more than jansson: a NUL, half a surrogate pair, any number and any depth.
static void look_loosely(SettingsFile *file) {
    json_error_t problem;
    file->loose_tree = json_loads(jsonc_blanked(file->text), JSON_DECODE_ANY, &problem);
    enum json_error_code code = json_error_code(&problem);
    bool is_malformed = code == json_error_invalid_syntax ||
                        code == json_error_premature_end_of_input ||
                        code == json_error_end_of_input_expected;
    file->is_opaque =
        !file->loose_tree && (!is_malformed || str_contains(str_lower(file->text), "\\ud"));
}

static bool parse_json(Settings *settings, const Input *input, SettingsFile *file, Error *error) {
    file->text = jsonc_decoded(file->text);
    if (dialect_row(file->dialect)->has_comments)
        file->text = jsonc_blanked(file->text);
    size_t length = strlen(file->text);
    file->tree = json_parse(file->text, length, input->name, 0, error);
    file->is_opaque = false;
    if (!file->tree) {
        look_loosely(file);
        return false;
    }
    if (!json_is_object(file->tree))
        return input_wrong_kind(input, "settings", error);
    file->positions = positions_of_json(file->text, length, file->tree);
    keep_repeated_keys(settings, file);
    return true;
}

static bool parse_toml(const Input *input, SettingsFile *file, Error *error) {
    file->tree = toml_parse(input->text, input->length, input->name, &file->positions, error);
    file->is_opaque = !file->tree;
    if (file->tree && input->has_lone_return)
        return FAIL(error, "settings.lone_return", "file", input->name);
    return file->tree;
}

bool file_parse(Settings *settings, const Input *input, bool is_toml, SettingsFile *file,
                Error *error) {
    file->saved = input->saved;
    if (input->length > SETTINGS_SIZE_LIMIT)
        return FAIL(error, "input.too_large", "file", input->name, "limit",
                    str_number(SETTINGS_SIZE_LIMIT >> 20));
    file->text = input->text;
    file->encoding = input->encoding;
    if (file->dialect == DIALECT_CODEX && codex_is_rules(file)) {
        codex_parse_rules(file);
        return true;
    }
    return is_toml ? parse_toml(input, file, error) : parse_json(settings, input, file, error);
}

SettingsFile *file_insert(Settings *settings, SettingsFile file) {
    LIST_ADD(settings->files, file);
    SettingsFile *slot = LIST_LAST(settings->files);
    for (; slot > settings->files.items && slot[-1].scope > file.scope; slot--)
        *slot = slot[-1];
    *slot = file;
    return slot;
}

void settings_merge(json_t *into, const json_t *over, bool joins_lists) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)over, key, value) {
        json_t *old = json_object_get(into, key);
        if (json_is_object(old) && json_is_object(value))
            settings_merge(old, value, joins_lists);
        else if (joins_lists && json_is_array(old) && json_is_array(value))
            json_array_extend(old, json_deep_copy(value));
        else
            json_put(into, key, json_deep_copy(value));
    }
}

void file_merge_all(Settings *settings) {
    if (settings->dialect == DIALECT_CODEX && settings->files.count > 0)
        codex_pass_over_untrusted(settings);
    settings->merged = json_object();
    EACH (file, settings->files)
        if (!file->passed_over.code)
            settings_merge(settings->merged, file->tree,
                           dialect_row(settings->dialect)->joins_lists);
}
