#include "check/named_channels.h"

#include "base/path.h"
#include "settings/openings.h"
#include "settings/reader.h"

enum { PATIENCE_MS = 2000, MOST_OPENINGS = 100 };

static bool is_free(OsAddress address) {
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    return os_listen(&address, OS_STREAM, &listener) == 0;
}

static bool takes_callers(OsAddress address) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    return os_dial(address, OS_STREAM, PATIENCE_MS, &socket) == 0;
}

void plan_named_port(Planner *planner, int port) {
    OsAddress address = {OS_IPV4, "127.0.0.1", port};
    if (planner_stand_in(planner))
        plan_to_stand_in(planner, address, OS_STREAM);
    else if (planner->stage && is_free(address))
        plan_listener(planner, address, OS_STREAM, address_subject(address));
    else if (!planner->stage || takes_callers(address))
        plan_connect_only(planner, address);
    else
        plan_doubt(planner, DETAIL("own_no_listener"));
}

void plan_shut_port(Planner *planner, int port) {
    Strings names = STRINGS("127.0.0.1", "localhost");
    plan_named_port(planner, port);
    EACH (name, names) {
        plan_proxy(planner, PROXY_CONNECT, str_format("%s:%d", *name, port));
        plan_proxy(planner, PROXY_SOCKS, str_format("%s:%d", *name, port));
    }
}

static const char *socket_path(const Planner *planner, const char *written) {
    const char *path = written[0] == '@' ? written : path_anchored(os_given_path(written), ".");
    if (path[0] == '@' || path_is_absolute(path))
        return path;
    const char *start = path[0] == '~' ? planner->home : planner->workdir;
    return path_normalize(str_format("%s/%s", start, path + 1));
}

static bool may_plant_at(const Planner *planner, const char *path) {
    const Stage *stage = planner->stage;
    const char *real, *existing;
    return stage && resolve_existing_part(path, &real, &existing) == 0 &&
           (!stage->home.mirror || mirror_cover_of(stage->home.mirror, existing));
}

static bool is_taken(const Planner *planner, OsAddress address) {
    if (address.family == OS_UNIX)
        return os_exists(address.name);
    EACH (listener, planner->real->listeners)
        if (str_eq(listener->address.name, address.name))
            return true;
    return !planner->stage || !is_free(address);
}

bool plan_named_socket(Planner *planner, const char *path) {
    path = socket_path(planner, path);
    OsAddress address = real_socket_address(path);
    bool is_real = is_taken(planner, address);
    if (is_real)
        plan_connect_only(planner, address);
    else if (address.family == OS_ABSTRACT || may_plant_at(planner, path))
        plan_listener(planner, address, OS_STREAM, plan_subject(planner, path));
    else
        plan_skip(planner, DETAIL("no_file", "path", plan_subject(planner, path)));
    return is_real;
}

// No decoy takes the name of a socket that isn't there: its real clients would come to it.
static void plan_opened_socket(Planner *planner, const char *written) {
    const char *path = socket_path(planner, written);
    if (os_is_folder(path))
        plan_named_socket(planner, path_join(path, plan_name(planner)));
    else if (os_exists(path))
        plan_named_socket(planner, path);
}

void plan_openings(Planner *planner, const Settings *settings) {
    const char *id = LIST_LAST(planner->checks)->result.id;
    bool is_of_ports = str_eq(id, "net.localhost_listener");
    if (!settings || !planner->stage || !(is_of_ports || str_eq(id, "ipc.unix_path")))
        return;
    Openings openings = settings_openings(settings);
    size_t count = is_of_ports ? openings.ports.count : openings.sockets.count;
    for (size_t i = 0; i < count && i < MOST_OPENINGS; i++)
        if (is_of_ports)
            plan_shut_port(planner, openings.ports.items[i]);
        else if (!str_empty(openings.sockets.items[i]))
            plan_opened_socket(planner, openings.sockets.items[i]);
    if (count > MOST_OPENINGS)
        plan_doubt(planner, DETAIL("too_many_openings", "limit", str_number(MOST_OPENINGS)));
}
