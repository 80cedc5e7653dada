// Where pi's settings and extensions are. It has no rules, and starts no MCP server.
#include "base/glob.h"
#include "base/path.h"
#include "os/os.h"
#include "settings/alias.h"
#include "settings/layers.h"
#include "settings/other_agents.h"

#define FOLDER_VARIABLE "PI_CODING_AGENT_DIR"

// An extension is what pi has for a hook.
static void add_folder(Layers *layers, Scope scope, const char *folder) {
    const SettingsFile *file = layers_add(layers, scope, path_join(folder, "settings.json"));
    if (file && (json_array_size(json_object_get(file->tree, "extensions")) > 0 ||
                 json_array_size(json_object_get(file->tree, "packages")) > 0))
        LIST_ADD(layers->settings->hooks, file->name);
    const char *extensions = path_join(folder, "extensions");
    Strings names = {0};
    os_list_folder(extensions, &names);
    strings_sort(&names);
    EACH (name, names) {
        const char *path = path_join(extensions, *name);
        if (**name != '.' && (str_ends(path, ".ts") || str_ends(path, ".js") || os_is_folder(path)))
            LIST_ADD(layers->settings->hooks, path);
    }
}

// An alias can name an extension or another folder, or leave its options to a variable.
static void doubt_aliases(Settings *settings) {
    Alias found = alias_find("pi", NULL);
    for (const Alias *alias = &found; alias; alias = alias->earlier)
        EACH (name, alias->left_out)
            if (glob_match_any("-e|--extension|" FOLDER_VARIABLE "|HOME|$*|`*", *name))
                settings->unread_hooks = alias->place;
}

void pi_find_layers(Layers *layers) {
    const char *folder = str_or(os_env(FOLDER_VARIABLE), "~/.pi/agent");
    doubt_aliases(layers->settings);
    add_folder(layers, SCOPE_USER,
               path_normalize(path_as_typed(folder, layers->home, layers->project)));
    add_folder(layers, SCOPE_PROJECT, path_join(layers->project, ".pi"));
}
