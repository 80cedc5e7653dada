// Where OpenCode's settings are.
#include "base/path.h"
#include "os/os.h"
#include "settings/layers.h"
#include "settings/other_agents.h"

static void add_folder(Layers *layers, Scope scope, const char *folder) {
    layers_add(layers, scope, path_join(folder, "opencode.json"));
    layers_add(layers, scope, path_join(folder, "opencode.jsonc"));
}

void opencode_find_layers(Layers *layers) {
    const char *user = path_join(layers_folder(layers, "XDG_CONFIG_HOME", ".config"), "opencode");
    layers_add(layers, SCOPE_USER, path_join(user, "config.json"));
    add_folder(layers, SCOPE_USER, user);
    add_folder(layers, SCOPE_USER, path_join(layers->home, ".opencode"));
    if (!str_empty(os_env("OPENCODE_CONFIG")))
        layers_add(layers, SCOPE_USER, layers_folder(layers, "OPENCODE_CONFIG", "."));
    Strings folders = layers_project_folders(layers);
    EACH (folder, folders)
        add_folder(layers, SCOPE_PROJECT, *folder);
    EACH (folder, folders)
        add_folder(layers, SCOPE_PROJECT, path_join(*folder, ".opencode"));
    if (!str_empty(os_env("OPENCODE_CONFIG_DIR")))
        add_folder(layers, SCOPE_OTHER, layers_folder(layers, "OPENCODE_CONFIG_DIR", "."));
    layers_add_text(layers, SCOPE_OTHER, "$OPENCODE_CONFIG_CONTENT",
                    str_or(os_env("OPENCODE_CONFIG_CONTENT"), NULL));
    add_folder(layers, SCOPE_MANAGED, administrators_folder("opencode", "opencode"));
    // A profile is no JSON. It is added so that it is known to be there.
    Strings profiles = STRINGS("", os_env("USER"));
    EACH (owner, profiles)
        layers_add_folder(layers, SCOPE_MANAGED, path_join("/Library/Managed Preferences", *owner),
                          "ai.opencode.managed.plist");
}
