// Where Codex looks for its settings, and how its layers bear on each other.
#include "base/path.h"
#include "os/os.h"
#include "settings/alias.h"
#include "settings/codex_rules.h"
#include "settings/dialects.h"
#include "settings/layers.h"
#include "settings/settings.h"

const char codex_managed_folder[] = "/etc/codex";

const char *codex_profile_by_alias(void) {
    Alias alias = alias_find("codex", "--profile= -p=");
    const char *name = alias_value(&alias, "--profile -p");
    return name && !strchr(name, '/') ? name : NULL;
}

static void add_config(Layers *layers, Scope scope, const char *folder, const char *name) {
    SettingsFile *file = layers_add(layers, scope, path_join(folder, name));
    if (file)
        file->base = path_as_in_rules(folder, layers->home);
}

static void add_beside_config(Layers *layers, Scope scope, const char *folder) {
    layers_add_folder(layers, scope, path_join(folder, "rules"), "*.rules");
    layers_add(layers, scope, path_join(folder, "hooks.json"));
}

// No project's file has a say in where the project starts.
Strings codex_project_folders(const Settings *settings) {
    Strings markers = STRINGS(".git");
    EACH (file, settings->files)
        if (file->scope != SCOPE_PROJECT && json_object_get(file->tree, "project_root_markers"))
            markers = json_get_texts(file->tree, "project_root_markers");
    const char *top = layers_marked_top(settings->project, markers);
    return layers_project_folders(&(Layers){.project = settings->project, .repository = top});
}

void codex_find_layers(Layers *layers) {
    const char *home = layers_folder(layers, "CODEX_HOME", ".codex");
    const char *profile = codex_profile_by_alias();
    add_config(layers, SCOPE_SYSTEM, codex_managed_folder, "config.toml");
    add_beside_config(layers, SCOPE_SYSTEM, codex_managed_folder);
    add_config(layers, SCOPE_USER, home, "config.toml");
    if (profile)
        add_config(layers, SCOPE_USER, home, str_format("%s.config.toml", profile));
    add_beside_config(layers, SCOPE_USER, home);
    Strings folders = codex_project_folders(layers->settings);
    EACH (folder, folders) {
        SettingsFile *file =
            layers_add(layers, SCOPE_PROJECT, path_join(*folder, ".codex/config.toml"));
        if (file && !str_eq(*folder, layers->project))
            file->base = path_join(*folder, ".codex");
        add_beside_config(layers, SCOPE_PROJECT, path_join(*folder, ".codex"));
    }
    add_config(layers, SCOPE_MANAGED, codex_managed_folder, "managed_config.toml");
    add_config(layers, SCOPE_MANAGED, codex_managed_folder, "requirements.toml");
}

static const char *trust_in(const Settings *settings, const char *project, bool counts_parents) {
    const char *folder, *nearest = "", *level = NULL;
    const json_t *entry;
    EACH (file, settings->files)
        json_object_foreach (file->scope == SCOPE_PROJECT ? NULL
                                                          : json_object_get(file->tree, "projects"),
                             folder, entry) {
            const char *below = path_within(project, folder);
            if (below && (counts_parents || !*below) && strlen(folder) >= strlen(nearest)) {
                nearest = folder;
                level = str_or(json_get_text(entry, "trust_level"), level);
            }
        }
    return level;
}

static const char *first_trust_in(const Settings *settings, Strings folders) {
    const char *level = NULL;
    EACH (folder, folders)
        level = str_or(level, trust_in(settings, *folder, false));
    return level;
}

const char *codex_trust(const Settings *settings) {
    return settings->project ? first_trust_in(settings, layers_checkouts(settings->project)) : NULL;
}

// Codex decides for each folder, by its own entry or else by that of the project's top. We count a
// parent's too, since a file that we pass over by mistake would hide its hooks and servers.
bool codex_may_trust(const Settings *settings, const char *folder) {
    const char *top = codex_project_folders(settings).items[0];
    Strings deciding = STRINGS(folder, top);
    strings_extend(&deciding, layers_checkouts(folder));
    return str_eq(str_or(first_trust_in(settings, deciding), trust_in(settings, folder, true)),
                  "trusted");
}

// Codex itself weeds out the files that were found, but it obeys all that we copy from given ones.
static bool may_count(const Settings *settings, const SettingsFile *file) {
    if (settings->is_found) {
        const char *own = path_parent(codex_is_rules(file) ? path_parent(file->name) : file->name);
        return codex_may_trust(settings, path_parent(own));
    }
    const char *path = path_anchored(file->name, str_or(settings->project, "/"));
    const char *own = trust_in(settings, path_parent(path_parent(path)), false);
    return str_eq(str_or(own, codex_trust(settings)), "trusted");
}

// A project's file that is given alone is one that the user wants to try.
void codex_pass_over_untrusted(Settings *settings) {
    if (!settings->is_found && settings->files.items[0].scope >= SCOPE_PROJECT)
        return;
    EACH (file, settings->files)
        if (file->scope == SCOPE_PROJECT && !may_count(settings, file)) {
            file->passed_over = DETAIL("settings_untrusted");
            if (!settings->is_found)
                LIST_ADD(settings->warnings,
                         str_format("%s: %s", file->name,
                                    detail_text(msg_language(), file->passed_over)));
        }
}

// The strongest file that has either form decides, and within one file the profile does.
const SettingsFile *codex_deciding_file(const Settings *settings, const char **key) {
    static const char *const forms[] = {"sandbox_mode", "default_permissions"};
    const SettingsFile *deciding = NULL;
    *key = NULL;
    EACH (file, settings->files)
        EACH_ROW (form, forms)
            if (!file->passed_over.code && json_object_get(file->tree, *form)) {
                deciding = file;
                *key = *form;
            }
    return deciding;
}

const char *codex_path(const SettingsFile *file, const char *path) {
    const char *base = str_or(file->base, file->scope == SCOPE_PROJECT ? "./.codex" : "~/.codex");
    return path_is_absolute(path) || path[0] == '~' || path[0] == '$'
               ? path
               : path_normalize(path_join(base, path));
}
