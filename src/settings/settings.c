// Reading the files, telling whose they are, and merging them.
#include "settings/settings.h"
#include "base/glob.h"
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

static bool is_users_folder(const char *folder, const char *real_home) {
    Strings folders = STRINGS(os_env("CLAUDE_CONFIG_DIR"), os_env("CODEX_HOME"));
    if (real_home)
        STRINGS_ADD(&folders, path_join(real_home, ".claude"), path_join(real_home, ".codex"));
    EACH (own, folders)
        if (**own && str_eq(folder, resolved(*own)))
            return true;
    return false;
}

// Only the folder is resolved: a file that is a link into a dotfiles repository keeps its scope.
static void place_by_path(const char *path, const char *real_home, SettingsFile *file) {
    const char *folder = resolved(path_parent(path)), *name = path_name(path);
    bool is_usual = str_is_one_of(name, "settings.json config.toml");
    file->scope = is_usual && is_agent_folder(folder) ? SCOPE_PROJECT : SCOPE_OTHER;
    if (str_is_one_of(name, "managed-settings.json requirements.toml managed_config.toml") ||
        str_eq(path_name(folder), "managed-settings.d")) {
        file->scope = SCOPE_MANAGED;
    } else if (str_eq(name, "settings.local.json")) {
        file->scope = SCOPE_LOCAL;
    } else if (is_usual && is_users_folder(folder, real_home)) {
        file->scope = SCOPE_USER;
        if (!is_agent_folder(path_parent(path)))
            file->base = path_as_in_rules(folder, real_home ? resolved(real_home) : NULL);
    }
}

// Returns the path without its "SCOPE=", if it has one.
static const char *place_file(const char *given, const char *real_home, SettingsFile *file) {
    static const Scope named[] = {SCOPE_USER, SCOPE_PROJECT, SCOPE_LOCAL, SCOPE_MANAGED};
    EACH_ROW (scope, named) {
        const char *path = str_after(given, str_format("%s=", scope_name(*scope)));
        if (path && !os_exists(given)) {
            file->scope = *scope;
            return path;
        }
    }
    place_by_path(given, real_home, file);
    return given;
}

static bool has_any_key(const json_t *tree, const char *keys) {
    Strings each = str_fields(str_or(keys, ""), " ");
    EACH (key, each)
        if (json_object_get(tree, *key))
            return true;
    return false;
}

static const char *full_path(const char *path) {
    return path_join(resolved(path_parent(path)), path_name(path));
}

static Dialect dialect_by_path(const char *path) {
    for (Dialect dialect = DIALECT_GEMINI; dialect < DIALECT_COUNT; dialect++)
        if (glob_match_any(str_or(dialect_row(dialect)->paths, ""), full_path(path)))
            return dialect;
    return DIALECT_CLAUDE;
}

static Dialect dialect_by_keys(const SettingsFile *file) {
    if (has_any_key(file->tree, "sandbox permissions") ||
        glob_match_any(dialect_row(DIALECT_CLAUDE)->paths, full_path(file->name)))
        return DIALECT_CLAUDE;
    if (has_any_key(file->tree, "network filesystem") && file->scope == SCOPE_OTHER)
        return DIALECT_SRT;
    for (Dialect dialect = DIALECT_GEMINI; dialect < DIALECT_COUNT; dialect++)
        if (has_any_key(file->tree, dialect_row(dialect)->telltale_keys))
            return dialect;
    return DIALECT_CLAUDE;
}

static bool is_cursors(const SettingsFile *file) {
    return glob_match("*/.cursor/*", full_path(file->name)) ||
           has_any_key(file->tree, "networkPolicy additionalReadwritePaths approvalMode");
}

static bool parse_json(Settings *settings, const Input *input, SettingsFile *file, Error *error) {
    file->dialect = dialect_by_path(input->name);
    bool is_parsed = file_parse(settings, input, false, file, error);
    if (is_cursors(file))
        return FAIL(error, "settings.unread_dialect", "file", file->name, "agent", "Cursor");
    if (!is_parsed)
        return file->text && !file->tree && file->dialect == DIALECT_CLAUDE &&
               FAIL(error, "settings.not_strict", "problem", error->text);
    if (!str_is_one_of(input_json_kind(file->tree), "settings json"))
        return input_wrong_kind(input, "settings", error);
    if (file->dialect == DIALECT_CLAUDE)
        file->dialect = dialect_by_keys(file);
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

static bool read_file(Settings *settings, const char *given, SettingsFile *file, Error *error) {
    const char *path = place_file(given, settings->real_home, file);
    Input input;
    if (!input_read(path, &input, error))
        return false;
    char first = input_first(&input);
    if (!first)
        return input_wrong_kind(&input, "settings", error);
    file->name = input.name;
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

static bool read_files(Strings paths, Settings *settings, Error *error) {
    EACH (path, paths) {
        SettingsFile file = {0};
        if (!read_file(settings, *path, &file, error) || !add_file(settings, file, error))
            return false;
    }
    file_merge_all(settings);
    return true;
}

bool settings_read(Strings paths, const char *real_home, Settings *settings, Error *error) {
    *settings = (Settings){.real_home = real_home};
    return read_files(paths, settings, error);
}

bool settings_find_rules(Settings *settings, bool skips_null, Error *error) {
    Reader reader = {.settings = settings, .skips_null = skips_null};
    const DialectRow *row = dialect_row(settings->dialect);
    if (row->find_rules && settings->files.count > 0)
        row->find_rules(&reader);
    if (row->find_elsewhere)
        row->find_elsewhere(&reader);
    return !reader.problem || error_set(error, reader.problem);
}

bool settings_load(Strings paths, const char *real_home, const char *project, Settings **settings,
                   Error *error) {
    *settings = NULL;
    if (paths.count == 0)
        return true;
    *settings = NEW(Settings);
    **settings = (Settings){.real_home = real_home, .project = project};
    return read_files(paths, *settings, error) && settings_find_rules(*settings, false, error);
}

bool settings_need_dialect(const Settings *settings, bool fits, const char *wanted, Error *error) {
    const char *key =
        settings->dialect >= DIALECT_GEMINI ? "settings.audited_dialect" : "settings.other_dialect";
    return fits || FAIL(error, key, "file", settings->files.items[0].name, "agent",
                        dialect_name(settings->dialect), "wanted", wanted);
}
