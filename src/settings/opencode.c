// Where OpenCode's settings, agents and plugins are.
#include "settings/opencode.h"

#include "base/glob.h"
#include "base/path.h"
#include "os/os.h"
#include "settings/definitions.h"
#include "settings/layers.h"

static Strings project_folders(const Layers *layers) {
    return str_is_one_of(str_lower(str_or(os_env("OPENCODE_DISABLE_PROJECT_CONFIG"), "0")),
                         "1 true")
               ? (Strings){0}
               : path_and_above(layers->project, layers->repository);
}

static const char *users_folder(const Layers *layers) {
    return path_join(layers_folder(layers, "XDG_CONFIG_HOME", ".config"), "opencode");
}

static const char *named_by(const Layers *layers, const char *variable) {
    return str_empty(os_env(variable)) ? NULL : layers_folder(layers, variable, ".");
}

Strings opencode_own_folders(const Settings *settings) {
    Layers layers = layers_of(settings);
    Strings folders = STRINGS(users_folder(&layers)), above = project_folders(&layers);
    LIST_ADD(above, layers.home);
    EACH (folder, above)
        strings_add_once(&folders, path_join(*folder, ".opencode"));
    STRINGS_ADD(&folders, named_by(&layers, "OPENCODE_CONFIG_DIR"));
    return folders;
}

static Strings own_files(const Settings *settings, Strings kinds, const char *globs, size_t depth) {
    Strings folders = opencode_own_folders(settings), files = {0};
    EACH (folder, folders)
        EACH (kind, kinds)
            strings_extend(&files, definitions_in(path_join(*folder, *kind), globs, depth));
    return files;
}

Strings opencode_agent_files(const Settings *settings) {
    return own_files(settings, STRINGS("agent", "agents", "mode", "modes"), "*.md", ANY_DEPTH);
}

// A file defines the agent that it is named after, unless it gives another name.
bool opencode_defines_agent(const char *path, const char *text, const char *agent) {
    return front_matter_has(text, "name", agent) ||
           glob_match_any("*/agent|*/agents|*/mode|*/modes",
                          str_ends(path, str_format("/%s.md", agent))
                              ? str_copy_n(path, strlen(path) - strlen(agent) - strlen("/.md"))
                              : "");
}

static void add_folder(Layers *layers, Scope scope, const char *folder) {
    layers_add(layers, scope, path_join(folder, "opencode.json"));
    layers_add(layers, scope, path_join(folder, "opencode.jsonc"));
}

// Of the plain files the nearest wins, and of those in .opencode the farthest.
static void add_project_layers(Layers *layers) {
    Strings folders = project_folders(layers);
    for (size_t i = folders.count; i > 0; i--)
        add_folder(layers, SCOPE_PROJECT, folders.items[i - 1]);
    EACH (folder, folders)
        add_folder(layers, SCOPE_PROJECT, path_join(*folder, ".opencode"));
}

static void add_variables(Layers *layers) {
    const char *permission = os_env("OPENCODE_PERMISSION");
    if (named_by(layers, "OPENCODE_CONFIG_DIR"))
        add_folder(layers, SCOPE_OTHER, named_by(layers, "OPENCODE_CONFIG_DIR"));
    layers_add_text(layers, SCOPE_OTHER, "$OPENCODE_CONFIG_CONTENT",
                    str_or(os_env("OPENCODE_CONFIG_CONTENT"), NULL));
    if (str_empty(permission))
        return;
    SettingsFile *file = layers_add_text(layers, SCOPE_OTHER, OPENCODE_PERMISSION_LAYER,
                                         str_format("{\"permission\": %s}", permission));
    // OpenCode skips here what it takes in a file, so it would obey our copy and not the variable.
    if (!json_is_object(json_loads(permission, 0, NULL)) || str_contains(permission, "{env:"))
        file->problem = MSG("opencode.loose_variable");
}

// Its terminal has plugins of its own, and looks for their files past the top of the repository.
static void find_terminal_plugins(const Layers *layers) {
    Layers apart = *layers;
    apart.settings = &(Settings){.dialect = DIALECT_OPENCODE};
    apart.repository = NULL;
    Strings folders = opencode_own_folders(layers->settings), above = project_folders(&apart);
    EACH (folder, above)
        STRINGS_ADD(&folders, *folder, path_join(*folder, ".opencode"));
    EACH (folder, folders) {
        layers_add(&apart, SCOPE_OTHER, path_join(*folder, "tui.json"));
        layers_add(&apart, SCOPE_OTHER, path_join(*folder, "tui.jsonc"));
    }
    if (named_by(layers, "OPENCODE_TUI_CONFIG"))
        layers_add(&apart, SCOPE_OTHER, named_by(layers, "OPENCODE_TUI_CONFIG"));
    EACH (file, apart.settings->files)
        if (json_array_size(json_object_get(file->tree, "plugin")) > 0)
            LIST_ADD(layers->settings->hooks, file->name);
}

void opencode_find_layers(Layers *layers) {
    // Its oldest form is no JSON. It is added so that it is known to be there.
    layers_add_folder(layers, SCOPE_USER, users_folder(layers), "config");
    layers_add(layers, SCOPE_USER, path_join(users_folder(layers), "config.json"));
    add_folder(layers, SCOPE_USER, users_folder(layers));
    add_folder(layers, SCOPE_USER, path_join(layers->home, ".opencode"));
    if (named_by(layers, "OPENCODE_CONFIG"))
        layers_add(layers, SCOPE_USER, named_by(layers, "OPENCODE_CONFIG"));
    add_project_layers(layers);
    add_variables(layers);
    add_folder(layers, SCOPE_MANAGED, administrators_folder("opencode", "opencode"));
    // A profile is no JSON. It is added so that it is known to be there.
    Strings profiles = STRINGS("", os_env("USER"));
    EACH (owner, profiles)
        layers_add_folder(layers, SCOPE_MANAGED, path_join("/Library/Managed Preferences", *owner),
                          "ai.opencode.managed.plist");
    // A tool of the user's is loaded at the start, as a plugin is.
    layers->settings->hooks =
        own_files(layers->settings, STRINGS("plugin", "plugins", "tool", "tools"), "*.js|*.ts", 0);
    find_terminal_plugins(layers);
    opencode_add_built_in_rules(layers->settings);
}
