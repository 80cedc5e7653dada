// Where Claude Code looks for its settings, and what counts in each scope.
#include "base/path.h"
#include "io/input.h"
#include "os/os.h"
#include "settings/dialects.h"
#include "settings/layers.h"
#include "settings/settings.h"

const char *claude_managed_folder(void) {
    return str_eq(os_name(), "linux")     ? "/etc/claude-code"
           : str_eq(os_name(), "windows") ? "C:/Program Files/ClaudeCode"
                                          : "/Library/Application Support/ClaudeCode";
}

static void add_project(Layers *layers) {
    Strings folders = layers_project_folders(layers);
    EACH (folder, folders) {
        SettingsFile *file =
            layers_add(layers, SCOPE_PROJECT, path_join(*folder, ".claude/settings.json"));
        if (file && !str_eq(*folder, layers->project)) {
            file->passed_over = DETAIL("settings_in_parent", "folder", *folder);
            file->base = *folder;
        }
    }
    folders = layers_checkouts(layers->project);
    EACH (folder, folders)
        layers_add(layers, SCOPE_LOCAL, path_join(*folder, ".claude/settings.local.json"));
}

void claude_find_layers(Layers *layers) {
    const char *folder = layers_folder(layers, "CLAUDE_CONFIG_DIR", ".claude");
    SettingsFile *file = layers_add(layers, SCOPE_USER, path_join(folder, "settings.json"));
    if (file)
        file->base = path_as_in_rules(folder, layers->home);
    add_project(layers);
    const char *managed = claude_managed_folder();
    layers_add(layers, SCOPE_MANAGED, path_join(managed, "managed-settings.json"));
    layers_add_folder(layers, SCOPE_MANAGED, path_join(managed, "managed-settings.d"),
                      "[!.]*.json");
    file = layers_add(layers, SCOPE_MANAGED,
                      "/Library/Managed Preferences/com.anthropic.claudecode.plist");
    if (file)
        file->is_opaque = true;
    // What an organization's server sends counts only with the login, which is never used.
    const char *served = path_join(folder, "remote-settings.json");
    if (os_exists(served))
        LIST_ADD(layers->settings->notes, DETAIL("settings_served", "file", served));
}

bool claude_is_in_project(const SettingsFile *file) {
    return file->scope == SCOPE_PROJECT || file->scope == SCOPE_LOCAL;
}

static void remove_masks(json_t *entries) {
    for (size_t i = json_array_size(entries); i > 0; i--)
        if (str_eq(json_get_text(json_array_get(entries, i - 1), "mode"), "mask"))
            json_array_remove(entries, i - 1);
}

void claude_remove_users_keys(json_t *sandbox) {
    static const char *const keys[][2] = {{"network", "strictAllowlist"},
                                          {"filesystem", "disabled"},
                                          {"credentials", "preset"},
                                          {"credentials", "allowPlaintextInject"}};
    EACH_ROW (key, keys)
        json_object_del(json_object_get(sandbox, (*key)[0]), (*key)[1]);
    remove_masks(json_object_get(json_object_get(sandbox, "credentials"), "files"));
    remove_masks(json_object_get(json_object_get(sandbox, "credentials"), "envVars"));
}

static bool is_set_by_manager(const Settings *settings, Strings keys) {
    Node node = node_find(settings, keys);
    return json_is_true(node.value) && node.file->scope == SCOPE_MANAGED;
}

static const char on_permissions[] = "allowManagedPermissionRulesOnly";

bool claude_heeds_permissions(const Settings *settings, const SettingsFile *file) {
    return file->scope == SCOPE_MANAGED || !is_set_by_manager(settings, STRINGS(on_permissions));
}

const char *claude_locking_key(const Settings *settings, Node node, const Rule *rule) {
    static const struct {
        Access access;
        const char *section, *key;
    } locks[] = {{ACCESS_DOMAIN, "network", "allowManagedDomainsOnly"},
                 {ACCESS_READ, "filesystem", "allowManagedReadPathsOnly"}};
    if (node.file->scope == SCOPE_MANAGED || !rule->allows)
        return NULL;
    EACH_ROW (lock, locks)
        if (lock->access == rule->access && !rule->is_grant &&
            is_set_by_manager(settings, STRINGS("sandbox", lock->section, lock->key)))
            return lock->key;
    return str_eq(node.key, "allow") && !claude_heeds_permissions(settings, node.file)
               ? on_permissions
               : NULL;
}

// JavaScript writes the half of an emoji that ends a line of its history, and jansson refuses that.
static json_t *parse_record(const Input *input, Error *error) {
    size_t flags = JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
    json_t *record = json_loads(input->text, flags, NULL);
    return record ? record
                  : json_parse(str_replace(input->text, "\\ud", "\\u0"), input->length, input->name,
                               flags, error);
}

SettingsFile claude_read_record(const char *folder) {
    SettingsFile record = {.name = path_join(folder, ".claude.json"),
                           .scope = SCOPE_USER,
                           .positions = positions_start("", 0)};
    Input input;
    Error error = {0};
    if (os_exists(record.name) && input_read_regular(record.name, &input, &error) &&
        input_first(&input))
        record.tree = parse_record(&input, &error);
    record.problem = error.text;
    return record;
}
