// Reading the files, telling whose they are, and merging them.
#include "settings/settings.h"
#include "base/path.h"
#include "base/toml.h"
#include "io/input.h"
#include "os/os.h"
#include "settings/reader.h"

const char *dialect_name(Dialect dialect) {
    static const char *const names[] = {"Claude Code", "srt", "Codex"};
    return names[dialect];
}

static const char *resolved(const char *path) {
    const char *real;
    return os_real_path(path, &real) == 0 ? real : path;
}

static bool is_agent_folder(const char *folder) {
    return strings_contain(STRINGS(".claude", ".codex"), path_name(folder));
}

// Only the folder is resolved: a file that is a link into a dotfiles repository keeps its scope.
static Scope scope_of(const char *path, const char *real_home) {
    const char *folder = resolved(path_parent(path));
    if (str_eq(path_name(path), "managed-settings.json"))
        return SCOPE_MANAGED;
    if (str_eq(path_name(path), "settings.local.json"))
        return SCOPE_LOCAL;
    if (!strings_contain(STRINGS("settings.json", "config.toml"), path_name(path)))
        return SCOPE_OTHER;
    if (real_home && (str_eq(folder, resolved(path_join(real_home, ".claude"))) ||
                      str_eq(folder, resolved(path_join(real_home, ".codex")))))
        return SCOPE_USER;
    return is_agent_folder(folder) ? SCOPE_PROJECT : SCOPE_OTHER;
}

static Dialect json_dialect(const SettingsFile *file) {
    bool has_srt_keys =
        json_object_get(file->tree, "network") || json_object_get(file->tree, "filesystem");
    bool has_claude_keys =
        json_object_get(file->tree, "sandbox") || json_object_get(file->tree, "permissions");
    return has_srt_keys && !has_claude_keys && file->scope == SCOPE_OTHER ? DIALECT_SRT
                                                                          : DIALECT_CLAUDE;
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

static bool parse_json(Settings *settings, const Input *input, SettingsFile *file, Error *error) {
    file->tree = json_parse(input->text, input->length, input->name, 0, error);
    if (!file->tree)
        return FAIL(error, "settings.not_strict", "problem", error->text);
    if (!json_is_object(file->tree) || !str_is_one_of(input_json_kind(file->tree), "settings json"))
        return input_wrong_kind(input, "settings", error);
    file->positions = positions_of_json(input->text, input->length, file->tree);
    file->dialect = json_dialect(file);
    keep_repeated_keys(settings, file);
    return true;
}

static bool parse_toml(const Input *input, SettingsFile *file, Error *error) {
    file->dialect = DIALECT_CODEX;
    file->tree = toml_parse(input->text, input->length, input->name, &file->positions, error);
    if (str_eq(input_toml_kind(file->tree), "policy"))
        return input_wrong_kind(input, "settings", error);
    if (file->tree && input->has_lone_return)
        return FAIL(error, "settings.lone_return", "file", input->name);
    return file->tree;
}

static bool read_file(Settings *settings, const char *path, SettingsFile *file, Error *error) {
    Input input;
    if (!input_read(path, &input, error))
        return false;
    if (input.length > SETTINGS_SIZE_LIMIT)
        return FAIL(error, "input.too_large", "file", input.name, "limit",
                    str_number(SETTINGS_SIZE_LIMIT >> 20));
    char first = input_first(&input);
    if (!first)
        return input_wrong_kind(&input, "settings", error);
    *file = (SettingsFile){
        .name = input.name, .text = input.text, .scope = scope_of(path, settings->real_home)};
    bool is_json = first == '{' || first == '/' || str_ends(path, ".json");
    if (!(is_json ? parse_json(settings, &input, file, error) : parse_toml(&input, file, error)))
        return false;
    if (input.encoding == ENCODING_UTF16 ||
        (input.encoding == ENCODING_UTF8_BOM && file->dialect == DIALECT_SRT))
        LIST_ADD(settings->warnings, MSG("settings.encoding", "file", file->name, "agent",
                                         dialect_name(file->dialect)));
    return true;
}

static bool add_file(Settings *settings, SettingsFile file, Error *error) {
    if (settings->files.count > 0 && file.dialect != settings->dialect)
        return FAIL(error, "settings.mixed", "file", file.name, "agent", dialect_name(file.dialect),
                    "other", dialect_name(settings->dialect));
    if (settings->files.count > 0 && file.dialect == DIALECT_SRT)
        return FAIL(error, "settings.one_file", "file", file.name);
    settings->dialect = file.dialect;
    LIST_ADD(settings->files, file);
    SettingsFile *slot = LIST_LAST(settings->files);
    for (; slot > settings->files.items && slot[-1].scope > file.scope; slot--)
        *slot = slot[-1];
    *slot = file;
    return true;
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

bool settings_read(Strings paths, const char *real_home, Settings *settings, Error *error) {
    *settings = (Settings){.real_home = real_home, .merged = json_object()};
    EACH (path, paths) {
        SettingsFile file = {0};
        if (!read_file(settings, *path, &file, error) || !add_file(settings, file, error))
            return false;
    }
    EACH (file, settings->files)
        settings_merge(settings->merged, file->tree, settings->dialect == DIALECT_CLAUDE);
    settings->as_written = settings->merged;
    return true;
}

bool settings_find_rules(Settings *settings, bool skips_null, Error *error) {
    Reader reader = {.settings = settings, .skips_null = skips_null};
    EACH (file, settings->files)
        keys_check(&reader, file);
    if (settings->dialect == DIALECT_CLAUDE)
        claude_finish(&reader);
    if (settings->dialect == DIALECT_CODEX)
        codex_finish(&reader);
    return !reader.problem || error_set(error, reader.problem);
}

bool settings_load(Strings paths, const char *real_home, const char *project, Settings **settings,
                   Error *error) {
    *settings = NULL;
    if (paths.count == 0)
        return true;
    *settings = NEW(Settings);
    if (!settings_read(paths, real_home, *settings, error))
        return false;
    (*settings)->project = project;
    return settings_find_rules(*settings, false, error);
}

bool settings_need_dialect(const Settings *settings, bool fits, const char *wanted, Error *error) {
    return fits || FAIL(error, "settings.other_dialect", "file", settings->files.items[0].name,
                        "agent", dialect_name(settings->dialect), "wanted", wanted);
}
