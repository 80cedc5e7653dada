// Copilot CLI's settings: where they are, and the rules of its sandbox.
#include "settings/copilot.h"

#include <ctype.h>

#include "base/path.h"
#include "os/entries.h"
#include "os/os.h"
#include "settings/alias_node.h"
#include "settings/definitions.h"
#include "settings/layers.h"
#include "settings/shell_lines.h"
#include "settings/started_programs.h"

const SettingsFile *copilot_users_file(const Settings *settings, const char *name) {
    EACH (file, settings->files)
        if (file->scope == SCOPE_USER && str_eq(path_name(file->name), name))
            return file;
    return NULL;
}

// The shell's sandbox shows the system's folders too.
static bool names_other_folder(const Settings *settings, const char *value) {
    const char *home = str_or(settings->real_home, "/");
    Strings paths = str_fields(shell_with_variables(str_or(value, "")), ":");
    EACH (path, paths) {
        const char *folder = path_normalize(path_as_typed(*path, home, settings->project));
        bool is_the_users =
            path_within(folder, home) || path_within(home, folder) ||
            (os_access(folder, true) == 0 && !path_within(folder, os_temp_folder()));
        if (is_the_users && os_is_folder(folder) && !path_within(folder, settings->project))
            return true;
    }
    return false;
}

// A server's sandbox opens the folders that it is given, so our stand-in can't speak for it.
static bool gives_other_folders(const Settings *settings, json_t *servers) {
    const char *name, *variable;
    json_t *server, *value;
    json_object_foreach (servers, name, server) {
        if (names_other_folder(settings, json_get_text(server, "cwd")))
            return true;
        json_object_foreach (json_object_get(server, "env"), variable, value)
            if (names_other_folder(settings, json_string_value(value)))
                return true;
    }
    return false;
}

static void note_programs(Settings *settings, const Settings *holding) {
    EACH (file, holding->files) {
        json_t *servers = json_object_get(file->tree, "mcpServers");
        // A project's list of servers may be the whole file.
        servers = servers || !str_ends(file->name, "mcp.json") ? servers : file->tree;
        if (starts_local_server(servers))
            LIST_ADD(settings->servers, file->name);
        if (gives_other_folders(settings, servers))
            settings->unread_servers = file->name;
        if (holds_hook(json_object_get(file->tree, "hooks")))
            LIST_ADD(settings->hooks, file->name);
        if (file->is_opaque)
            settings->unread_servers = settings->unread_hooks = file->name;
    }
}

// These files have no bearing on its sandbox, and so are no layers.
static void find_programs(const Layers *layers, const char *folder) {
    static const char *const in_project[] = {
        ".mcp.json", ".github/mcp.json", ".claude/settings.json", ".claude/settings.local.json"};
    Layers apart = {&(Settings){.dialect = DIALECT_COPILOT}};
    layers_add(&apart, SCOPE_USER, path_join(folder, "mcp-config.json"));
    layers_add_folder(&apart, SCOPE_USER, path_join(folder, "hooks"), "*.json");
    Strings folders = layers_project_folders(layers);
    EACH (top, folders) {
        EACH_ROW (name, in_project)
            layers_add(&apart, SCOPE_PROJECT, path_join(*top, *name));
        layers_add_folder(&apart, SCOPE_PROJECT, path_join(*top, ".github/hooks"), "*.json");
    }
    folders = layers_folders_upwards(layers);
    EACH (top, folders) {
        note_subagents(layers->settings, path_join(*top, ".github"), "mcp-servers");
        note_subagents(layers->settings, path_join(*top, ".claude"), "mcp-servers");
    }
    note_subagents(layers->settings, folder, "mcp-servers");
    note_programs(layers->settings, layers->settings);
    note_programs(layers->settings, apart.settings);
}

// A plugin from a folder or a repository is on, though no setting names it.
static void note_installed_plugins(Settings *settings, const SettingsFile *state) {
    const json_t *plugin;
    size_t index;
    json_array_foreach (json_object_get(state->tree, "installedPlugins"), index, plugin)
        if (!json_is_false(json_object_get(plugin, "enabled")))
            settings->unread_servers = settings->unread_hooks = state->name;
}

// It still takes a key as older releases spelled it, such as allowed_urls, if the newer is missing.
static void add_respelled(Layers *layers, Scope scope, const char *path) {
    const SettingsFile *file = layers_add(layers, scope, path);
    json_t *tree = file ? file->tree : NULL, *written = json_copy(tree), *value;
    const char *key;
    json_object_foreach (written, key, value) {
        Buf newer = {0};
        for (const char *at = key; *at; at++)
            buf_add_char(&newer, (char)(*at == '_' && at[1] ? toupper((unsigned char)*++at) : *at));
        if (!json_object_get(tree, buf_text(&newer)))
            json_put(tree, buf_text(&newer), value);
    }
}

static void add_managed(Layers *layers) {
    const char *managed = administrators_folder("github-copilot", "GitHubCopilot");
    layers_add(layers, SCOPE_MANAGED, path_join(managed, "managed-settings.json"));
    layers_add_folder(layers, SCOPE_MANAGED, path_join(managed, "policy.d"), "*.json");
}

bool copilot_has_roots_file(bool reads_own_settings, bool tries_routes) {
    (void)reads_own_settings;
    (void)tries_routes;
    Layers apart = {&(Settings){.dialect = DIALECT_COPILOT}};
    add_managed(&apart);
    return layers_have_anothers_file(&apart);
}

void copilot_find_layers(Layers *layers) {
    const char *folder = layers_folder(layers, "COPILOT_HOME", ".copilot");
    // Older releases kept their settings here. The rest of it is state, with the login.
    SettingsFile *older = layers_add(layers, SCOPE_USER, path_join(folder, "config.json"));
    if (older)
        note_installed_plugins(layers->settings, older);
    const char *name;
    json_t *value;
    void *next;
    json_t *state = older ? older->tree : NULL;
    json_object_foreach_safe(state, next, name, value) if (!str_eq(name, "sandbox"))
        json_object_del(state, name);
    add_respelled(layers, SCOPE_USER, path_join(folder, "settings.json"));
    layers_add(layers, SCOPE_USER, path_join(folder, COPILOT_APPROVALS));
    const char *top = path_join(str_or(layers->repository, layers->project), ".github/copilot");
    add_respelled(layers, SCOPE_PROJECT, path_join(top, "settings.json"));
    add_respelled(layers, SCOPE_LOCAL, path_join(top, "settings.local.json"));
    add_managed(layers);
    find_programs(layers, folder);
}

static void add_masks(Reader *reader, Node variables) {
    const char *name;
    json_t *hosts;
    json_object_foreach (variables.value, name, hosts)
        reader_add(reader, node_member(variables, name),
                   (Rule){.access = ACCESS_VARIABLE,
                          .pattern = name,
                          .quote = str_format("credentials.envVars: %s", name),
                          .is_credential = true,
                          .is_mask = true});
}

static void add_rules(Reader *reader, Node sandbox) {
    static const struct {
        const char *section, *key;
        Rule rule;
    } lists[] = {
        {"filesystem", "deniedPaths", {ACCESS_READ}},
        {"filesystem", "deniedPaths", {ACCESS_WRITE}},
        {"filesystem", "readonlyPaths", {ACCESS_READ, true}},
        {"filesystem", "readonlyPaths", {ACCESS_WRITE}},
        {"filesystem", "readwritePaths", {ACCESS_WRITE, true}},
        {"network", "blockedHosts", {ACCESS_DOMAIN}},
        {"network", "allowedHosts", {ACCESS_DOMAIN, true}},
    };
    Node policy = node_member(sandbox, "userPolicy");
    EACH_ROW (list, lists)
        key_path_add_rules(reader, node_member(node_member(policy, list->section), list->key),
                           list->rule);
    add_masks(reader, node_member(node_member(sandbox, "credentials"), "envVars"));
}

void copilot_find_rules(Reader *reader) {
    EACH (file, reader->settings->files) {
        Node sandbox = node_member(node_root(file), "sandbox");
        sandbox.is_ignored = file->scope == SCOPE_PROJECT || file->scope == SCOPE_LOCAL;
        if (sandbox.value && sandbox.is_ignored)
            LIST_ADD(reader->settings->notes,
                     DETAIL("copilot_project_sandbox", "place", node_place(sandbox)));
        add_rules(reader, sandbox);
    }
}

// An extension may bring hooks.
static void doubt_extensions(Settings *settings) {
    Layers layers = layers_of(settings);
    Strings folders = layers_project_folders(&layers);
    EACH (folder, folders)
        *folder = path_join(*folder, ".github");
    LIST_ADD(folders, layers_folder(&layers, "COPILOT_HOME", ".copilot"));
    EACH (folder, folders) {
        Strings paths = definitions_in(path_join(*folder, "extensions"), "extension.*js", 1);
        if (paths.count)
            settings->unread_hooks = paths.items[0];
    }
}

// `disableAllHooks` counts for nothing. In the user's file it leaves the files of hooks running,
// and a project's file may be dropped without a word.
void copilot_find_routes(Reader *reader) {
    copilot_read_permissions(reader,
                             alias_node(reader->settings, "copilot", COPILOT_ALIAS_OPTIONS));
    note_plugins(reader->settings, "enabledPlugins");
    if (reader->settings->is_found)
        doubt_extensions(reader->settings);
}
