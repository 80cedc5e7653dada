#include "target/agent/held_settings.h"

bool hold_managed_files(const Settings *settings, const char *keys, Error *error) {
    const char *agent = dialect_name(settings->dialect);
    EACH (file, settings->files) {
        if (file->scope != SCOPE_MANAGED)
            continue;
        if (file->problem)
            return FAIL(error, "agents.managed_unread", "problem", file->problem, "agent", agent);
        Node other = key_paths_other(file, keys);
        if (other.value)
            return FAIL(error, "agents.managed_key", "place", node_place(other), "key", other.key,
                        "agent", agent);
    }
    return true;
}

void note_switched_off(const Settings *settings, const char *keys, SettingsAccount *account) {
    Strings all = str_fields(keys, " ");
    EACH (key, all) {
        Node node = key_path_find(settings, *key);
        if (node.value && !(json_is_object(node.value) && json_object_size(node.value) == 0))
            LIST_ADD(account->notes,
                     DETAIL("key_switched_off", "place", node_place(node), "key", *key));
    }
}

SettingsLayer *layer_of(const Settings *settings, const SettingsFile *file,
                        SettingsAccount *account) {
    return &account->files.items[file - settings->files.items];
}
