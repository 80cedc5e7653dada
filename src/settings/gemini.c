// Gemini CLI's settings: where they are, whether the project's count, and their rules.
#include "settings/gemini.h"

#include "base/path.h"
#include "os/entries.h"
#include "os/os.h"
#include "settings/alias.h"
#include "settings/layers.h"
#include "settings/started_programs.h"

const char *gemini_user_folder(const Settings *settings) {
    return path_join(str_or(os_env("GEMINI_CLI_HOME"), str_or(settings->real_home, "/nonexistent")),
                     ".gemini");
}

const char *gemini_with_home(const Settings *settings, const char *path) {
    const char *rest = str_starts(str_lower(path), "%userprofile%") ? strchr(path + 1, '%') + 1
                       : path_within(path, "~")                     ? path + 1
                                                                    : NULL;
    return rest ? str_format("%s%s", path_parent(gemini_user_folder(settings)), rest) : path;
}

const char *gemini_trust_file(const Settings *settings) {
    return str_or(os_env("GEMINI_CLI_TRUSTED_FOLDERS_PATH"),
                  path_join(gemini_user_folder(settings), "trustedFolders.json"));
}

// Of the entries that cover the project, the one with the longest name decides.
static bool record_trusts_project(const Settings *settings) {
    Layers apart = {&(Settings){.dialect = DIALECT_GEMINI}};
    const SettingsFile *record = layers_add(&apart, SCOPE_USER, gemini_trust_file(settings));
    const char *name, *longest = "", *level = NULL;
    json_t *entries = record ? record->tree : NULL, *value;
    json_object_foreach (entries, name, value) {
        const char *folder =
            str_eq(json_string_value(value), "TRUST_PARENT") ? path_parent(name) : name;
        os_real_path(folder, &folder);
        if (path_within(settings->project, folder) && strlen(name) > strlen(longest)) {
            longest = name;
            level = json_string_value(value);
        }
    }
    return str_eq(level, "TRUST_FOLDER") || str_eq(level, "TRUST_PARENT");
}

bool gemini_trusts_project(const Settings *settings) {
    const char *said = os_env("GEMINI_CLI_TRUST_WORKSPACE");
    if (str_eq(os_env("GEMINI_RESTRICTED_MODE"), "true") || str_eq(said, "false"))
        return false;
    bool asks_for_trust = true;
    EACH (file, settings->files) {
        const json_t *enabled = key_path_get(file->tree, "security.folderTrust.enabled");
        if (enabled && file->scope != SCOPE_PROJECT && !file->passed_over.code)
            asks_for_trust = !json_is_false(enabled);
    }
    return str_eq(said, "true") || !asks_for_trust || record_trusts_project(settings);
}

bool gemini_ignores_dotenv(const Settings *settings) {
    return json_is_true(key_path_get(settings->merged, "advanced.ignoreLocalEnv"));
}

const char *gemini_nearest_dotenv(const char *folder, bool skips_local) {
    for (;; folder = path_parent(folder)) {
        if (os_exists(path_join(folder, ".gemini/.env")))
            return path_join(folder, ".gemini/.env");
        if (!skips_local && os_exists(path_join(folder, ".env")))
            return path_join(folder, ".env");
        if (str_eq(folder, path_parent(folder)))
            return NULL;
    }
}

// Gemini CLI wants the file and every folder above it to be root's alone.
static const char *insecure_part(const char *path) {
    OsFileInfo info;
    bool is_root = os_stat("/", &info) == 0 && info.is_mine;
    for (;; path = path_parent(path)) {
        if ((os_stat_link(path, &info) == 0 && info.is_for_users) ||
            (os_stat(path, &info) == 0 && info.is_for_users))
            return path;
        if (str_eq(path, path_parent(path)))
            return NULL;
        if (!is_root && (info.is_mine || os_access(path, true) == 0))
            return path;
    }
}

static void add_administrators(Layers *layers, Scope scope, const char *path) {
    SettingsFile *file = layers_add(layers, scope, path);
    const char *insecure = file ? insecure_part(path) : NULL;
    if (file && !insecure && os_real_path(path, &path) == 0)
        insecure = insecure_part(path);
    if (insecure)
        file->passed_over = DETAIL("gemini_insecure", "path", insecure);
}

static void add_system_files(Layers *layers) {
    const char *managed =
        str_or(os_env("GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
               path_join(administrators_folder("gemini-cli", "GeminiCli"), "settings.json"));
    add_administrators(layers, SCOPE_MANAGED, managed);
    add_administrators(layers, SCOPE_SYSTEM,
                       str_or(os_env("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
                              path_join(path_parent(managed), "system-defaults.json")));
}

bool gemini_has_roots_file(bool gets_copy, bool tries_routes) {
    Layers apart = {&(Settings){.dialect = DIALECT_GEMINI}};
    if (!gets_copy)
        add_system_files(&apart);
    if (tries_routes)
        gemini_add_managed_policies(&apart);
    return layers_have_anothers_file(&apart);
}

void gemini_find_layers(Layers *layers) {
    add_system_files(layers);
    layers_add(layers, SCOPE_USER,
               path_join(gemini_user_folder(layers->settings), "settings.json"));
    bool is_trusted = gemini_trusts_project(layers->settings);
    SettingsFile *project =
        layers_add(layers, SCOPE_PROJECT, path_join(layers->project, ".gemini/settings.json"));
    if (project && !is_trusted)
        project->passed_over = DETAIL("gemini_untrusted");
    gemini_find_policies(layers);
}

static const char *first_mode(const Settings *settings, const char **place) {
    Alias alias = alias_find("gemini", GEMINI_ALIAS_OPTIONS);
    const char *chosen = alias_value(&alias, "--approval-mode");
    *place = alias.place;
    if (!gemini_trusts_project(settings))
        return "default";
    if (chosen || strings_contain(alias.options, "--yolo") || strings_contain(alias.options, "-y"))
        return str_or(chosen, "yolo");
    Node mode = key_path_find(settings, "general.defaultApprovalMode");
    Node older = key_path_find(settings, GEMINI_OLDER_MODE_KEY);
    if (older.value && (!mode.value || older.file > mode.file))
        mode = older;
    chosen = str_or(json_string_value(mode.value), "default");
    *place = mode.value ? node_place(mode) : NULL;
    return str_is_one_of(chosen, "auto_edit plan") ? chosen : "default"; // no file can choose yolo
}

bool gemini_starts_in_plan(const Settings *settings) {
    return str_eq(first_mode(settings, &(const char *){NULL}), "plan");
}

// Plan mode ends with its plan, and the read-only sandbox with it.
const char *gemini_mode(const Settings *settings, const char **place) {
    const char *mode = first_mode(settings, place);
    return str_eq(mode, "plan") ? "default" : mode;
}

static void find_extensions_programs(Settings *settings) {
    const char *folder = path_join(gemini_user_folder(settings), "extensions");
    Strings names = {0};
    os_list_folder(folder, &names);
    strings_sort(&names);
    EACH (name, names) {
        const char *hooks = str_format("%s/%s/hooks/hooks.json", folder, *name);
        Layers apart = {&(Settings){.dialect = DIALECT_GEMINI}};
        const SettingsFile *manifest = layers_add(
            &apart, SCOPE_USER, str_format("%s/%s/gemini-extension.json", folder, *name));
        const char *link = str_format("%s/%s/.gemini-extension-install.json", folder, *name);
        if (!manifest && os_exists(link)) // it is loaded from elsewhere
            settings->unread_servers = settings->unread_hooks = link;
        if (manifest && starts_local_server(json_object_get(manifest->tree, "mcpServers")))
            LIST_ADD(settings->servers, manifest->name);
        if (manifest && os_exists(hooks))
            LIST_ADD(settings->hooks, hooks);
        note_subagents(settings, path_join(folder, *name), "mcp_servers");
    }
}

// The settings can give any subagent servers, and the one for the browser has its own.
static bool gives_subagent_server(const SettingsFile *file) {
    json_t *overrides = key_path_get(file->tree, "agents.overrides"), *agent;
    const char *name;
    json_object_foreach (overrides, name, agent)
        if (starts_local_server(json_object_get(agent, "mcpServers")))
            return true;
    return json_is_true(key_path_get(overrides, "browser_agent.enabled"));
}

static void find_own_programs(Settings *settings) {
    note_subagents(settings, gemini_user_folder(settings), "mcp_servers");
    EACH (file, settings->files) {
        if (file->passed_over.code)
            continue;
        if (starts_local_server(json_object_get(file->tree, "mcpServers")) ||
            key_path_get(file->tree, "mcp.serverCommand"))
            LIST_ADD(settings->servers, file->name);
        if (holds_hook(json_object_get(file->tree, "hooks")))
            LIST_ADD(settings->hooks, file->name);
        if (gives_subagent_server(file))
            settings->unread_servers = file->name;
    }
    note_subagents(settings, path_join(settings->project, ".gemini"), "mcp_servers");
}

// In a folder that it doesn't trust, it starts only its extensions' hooks.
static void find_programs(Settings *settings) {
    if (!settings->is_found)
        return;
    bool is_trusted = gemini_trusts_project(settings);
    if (is_trusted)
        find_own_programs(settings);
    find_extensions_programs(settings);
    if (!is_trusted) {
        settings->servers = (Strings){0};
        settings->unread_servers = NULL;
    }
    if (json_is_false(key_path_get(settings->merged, "hooksConfig.enabled"))) {
        settings->hooks = (Strings){0};
        settings->unread_hooks = NULL;
    }
}

static void note_if_idle(Reader *reader, const char *key, const char *needed) {
    Node node = key_path_find(reader->settings, key);
    const json_t *other = key_path_get(reader->settings->merged, needed);
    if ((json_array_size(node.value) || json_is_true(node.value)) &&
        (!other || json_is_false(other)))
        LIST_ADD(reader->settings->notes,
                 DETAIL("key_needs_other", "place", node_place(node), "key", key, "other", needed));
}

void gemini_find_rules(Reader *reader) {
    static const char redacts[] = "security.environmentVariableRedaction.enabled";
    static const struct {
        const char *key, *needs;
        Rule rule;
    } lists[] = {
        {"security.environmentVariableRedaction.blocked", redacts, {ACCESS_VARIABLE}},
        {"tools.sandboxAllowedPaths", "tools.sandbox", {ACCESS_WRITE, true, .is_literal = true}},
    };
    EACH_ROW (list, lists) {
        key_path_add_rules(reader, key_path_find(reader->settings, list->key), list->rule);
        note_if_idle(reader, list->key, list->needs);
    }
    note_if_idle(reader, "tools.sandboxNetworkAccess", "tools.sandbox");
}

void gemini_find_routes(Reader *reader) {
    gemini_read_policies(reader);
    gemini_read_ignore_files(reader);
    find_programs(reader->settings);
}
