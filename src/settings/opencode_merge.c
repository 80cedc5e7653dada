// Merging the keys that decide what OpenCode's tools may do. The last rule that matches wins, so
// the order of keys is part of the result.
#include "base/path.h"
#include "settings/opencode.h"

typedef enum { RANK_FIRST, RANK_HOME_FOLDER, RANK_LATER, RANK_LAST, RANK_COUNT } Rank;

// Two layers don't take the turn of their scope.
static Rank rank_of(const Settings *settings, const SettingsFile *file) {
    if (str_eq(file->name, OPENCODE_PERMISSION_LAYER))
        return RANK_LAST;
    if (file->scope > SCOPE_LOCAL)
        return RANK_LATER;
    const char *home_folder = path_join(str_or(settings->real_home, "/"), ".opencode");
    return str_eq(path_parent(file->name), home_folder) ? RANK_HOME_FOLDER : RANK_FIRST;
}

static void spell_out_one_word(json_t *owner) {
    json_t *permission = json_object_get(owner, "permission");
    if (json_is_string(permission))
        json_put(owner, "permission", json_pack("{so}", "*", permission));
}

// An agent's `tools` become rules file by file, where the top-level key waits for the merge.
static void turn_tools_into_rules(json_t *agent) {
    json_t *rules = json_object(), *is_on;
    const char *tool;
    json_object_foreach (json_object_get(agent, "tools"), tool, is_on)
        json_put_text(rules, str_is_one_of(tool, "write patch") ? "edit" : tool,
                      json_is_true(is_on) ? "allow" : "deny");
    json_object_update(rules, json_object_get(agent, "permission"));
    json_object_del(agent, "tools");
    if (json_object_size(rules) > 0)
        json_put(agent, "permission", rules);
}

static json_t *deciding_keys_of_agents(json_t *agents) {
    json_t *kept = json_object(), *agent;
    const char *name;
    json_object_foreach (agents, name, agent) {
        json_t *copy = key_paths_copy(agent, "permission tools disable mode hidden");
        spell_out_one_word(copy);
        turn_tools_into_rules(copy);
        json_put(kept, name, copy);
    }
    return kept;
}

// `agents` is the next version's form. It holds no rules, and yields to the same file's `agent`.
static void add_newer_agents(json_t *kept, json_t *newer) {
    json_t *agents = json_object(), *agent;
    const char *name;
    json_object_foreach (newer, name, agent) {
        json_t *copy = key_paths_copy(agent, "mode hidden");
        json_put(copy, "disable", json_object_get(agent, "disabled"));
        json_put(agents, name, copy);
    }
    json_object_update(agents, json_object_get(kept, "agent"));
    if (json_object_size(agents) > 0)
        json_put(kept, "agent", agents);
}

// A reference to a folder opens it to the tools. One to a repository would be cloned.
static json_t *local_references(const SettingsFile *file, const char *key) {
    json_t *kept = json_object(), *reference;
    const char *name;
    json_object_foreach (json_object_get(file->tree, key), name, reference) {
        const char *word = json_string_value(reference), *path = json_get_text(reference, "path");
        if (!str_empty(word) && strchr("./~", word[0]))
            path = word;
        if (path)
            json_put(kept, name,
                     json_pack("{ss}", "path", path_anchored(path, path_parent(file->name))));
    }
    return kept;
}

static json_t *deciding_keys(const SettingsFile *file) {
    json_t *kept = key_paths_copy(file->tree, "permission tools default_agent");
    Strings agents = STRINGS("agent", "mode"), references = STRINGS("references", "reference");
    spell_out_one_word(kept);
    EACH (key, agents)
        if (json_object_get(file->tree, *key))
            json_put(kept, *key, deciding_keys_of_agents(json_object_get(file->tree, *key)));
    add_newer_agents(kept, json_object_get(file->tree, "agents"));
    EACH (key, references)
        if (json_object_get(file->tree, *key))
            json_put(kept, *key, local_references(file, *key));
    return kept;
}

json_t *opencode_permissions(const Settings *settings) {
    json_t *merged = json_object();
    for (Rank rank = RANK_FIRST; rank < RANK_COUNT; rank++)
        EACH (file, settings->files)
            if (rank_of(settings, file) == rank)
                settings_merge(merged, deciding_keys(file), false);
    return merged;
}

const char *opencode_default_agent(const json_t *permissions) {
    bool has_build = !json_is_true(key_path_get(permissions, "agent.build.disable"));
    return str_or(json_get_text(permissions, "default_agent"), has_build ? "build" : "plan");
}

const char *opencode_after_home(const char *pattern) {
    const char *rest = str_eq(pattern, "~") || str_starts(pattern, "~/") ? pattern + 1 : NULL;
    rest = rest ? rest : str_after(pattern, "$HOME");
    return rest ? rest : str_after(pattern, "{env:HOME}");
}
