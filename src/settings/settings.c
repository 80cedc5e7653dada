// Reading the files, telling whose they are, and merging them.
#include "settings/settings.h"
#include "base/path.h"
#include "os/os.h"
#include "settings/dialects.h"
#include "settings/file.h"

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

static bool parse_json(Settings *settings, const Input *input, SettingsFile *file, Error *error) {
    if (!file_parse(settings, input, false, file, error))
        return file->text && !file->tree &&
               FAIL(error, "settings.not_strict", "problem", error->text);
    if (!str_is_one_of(input_json_kind(file->tree), "settings json"))
        return input_wrong_kind(input, "settings", error);
    file->dialect = json_dialect(file);
    if (file->with_repeats)
        file->with_repeats->dialect = file->dialect;
    return true;
}

static bool parse_toml(Settings *settings, const Input *input, SettingsFile *file, Error *error) {
    file->dialect = DIALECT_CODEX;
    return file_parse(settings, input, true, file, error) &&
           (!str_eq(input_toml_kind(file->tree), "policy") ||
            input_wrong_kind(input, "settings", error));
}

static bool read_file(Settings *settings, const char *path, SettingsFile *file, Error *error) {
    Input input;
    if (!input_read(path, &input, error))
        return false;
    char first = input_first(&input);
    if (!first)
        return input_wrong_kind(&input, "settings", error);
    *file = (SettingsFile){.name = input.name, .scope = scope_of(path, settings->real_home)};
    bool is_json = first == '{' || first == '/' || str_ends(path, ".json");
    if (!(is_json ? parse_json : parse_toml)(settings, &input, file, error))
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
    file_insert(settings, file);
    return true;
}

bool settings_read(Strings paths, const char *real_home, Settings *settings, Error *error) {
    *settings = (Settings){.real_home = real_home};
    EACH (path, paths) {
        SettingsFile file = {0};
        if (!read_file(settings, *path, &file, error) || !add_file(settings, file, error))
            return false;
    }
    file_merge_all(settings);
    return true;
}

bool settings_find_rules(Settings *settings, bool skips_null, Error *error) {
    Reader reader = {.settings = settings, .skips_null = skips_null};
    const DialectRow *row = dialect_row(settings->dialect);
    if (row->find_rules && settings->files.count > 0)
        row->find_rules(&reader);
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
