// Copilot CLI's settings: where they are, and the rules of its sandbox.
#include "base/path.h"
#include "settings/layers.h"
#include "settings/other_agents.h"

void copilot_find_layers(Layers *layers) {
    const char *folder = layers_folder(layers, "COPILOT_HOME", ".copilot");
    // Older releases kept their settings here. The rest of it is state, with the login.
    SettingsFile *older = layers_add(layers, SCOPE_USER, path_join(folder, "config.json"));
    const char *name;
    json_t *value;
    void *next;
    json_t *state = older ? older->tree : NULL;
    json_object_foreach_safe(state, next, name, value) if (!str_eq(name, "sandbox"))
        json_object_del(state, name);
    layers_add(layers, SCOPE_USER, path_join(folder, "settings.json"));
    const char *top = path_join(str_or(layers->repository, layers->project), ".github/copilot");
    layers_add(layers, SCOPE_PROJECT, path_join(top, "settings.json"));
    layers_add(layers, SCOPE_LOCAL, path_join(top, "settings.local.json"));
    const char *managed = administrators_folder("github-copilot", "GitHubCopilot");
    layers_add(layers, SCOPE_MANAGED, path_join(managed, "managed-settings.json"));
    layers_add_folder(layers, SCOPE_MANAGED, path_join(managed, "policy.d"), "*.json");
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
