#include "settings/started_programs.h"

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
