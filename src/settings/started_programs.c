#include "settings/started_programs.h"

#include "base/path.h"
#include "io/input.h"
#include "settings/definitions.h"

bool starts_local_server(json_t *servers) {
    const char *name;
    json_t *server;
    json_object_foreach (servers, name, server)
        if (json_object_get(server, "command"))
            return true;
    return false;
}

bool holds_hook(json_t *events) {
    const char *name;
    json_t *hooks;
    json_object_foreach (events, name, hooks)
        if (json_is_object(json_array_get(hooks, 0)))
            return true;
    return false;
}

void note_plugins(Settings *settings, const char *key) {
    const char *name;
    json_t *plugin;
    EACH (file, settings->files)
        json_object_foreach (json_object_get(file->tree, key), name, plugin) {
            const json_t *merged = json_object_get(json_object_get(settings->merged, key), name);
            if (merged && !json_is_false(merged) &&
                !json_is_false(json_object_get(merged, "enabled")))
                settings->unread_servers = settings->unread_hooks = file->name;
        }
}

void note_subagents(Settings *settings, const char *folder, const char *key) {
    Strings paths = definitions_in(path_join(folder, "agents"), "*.md", ANY_DEPTH);
    Input input;
    EACH (path, paths) {
        if (!input_read_regular(*path, &input, &(Error){0}))
            continue;
        if (front_matter_has(input.text, key, NULL))
            settings->unread_servers = *path;
        if (front_matter_has(input.text, "hooks", NULL))
            settings->unread_hooks = *path;
    }
}
