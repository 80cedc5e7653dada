#include "check/named_channels.h"

#include "base/glob.h"
#include "base/path.h"
#include "settings/reader.h"

enum { PATIENCE_MS = 2000, MOST_OPENINGS = 100, ANY_PORT = 47219 };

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

static bool is_loopback(const char *host) {
    return glob_match_any("localhost|127.*|0.0.0.0|::|::1|::ffff:127.*", host);
}

static void plan_tunnel(Planner *planner, const char *host, int port) {
    plan_proxy(planner, PROXY_CONNECT,
               address_subject((OsAddress){strchr(host, ':') ? OS_IPV6 : OS_IPV4, host, port}));
}

void plan_shut_port(Planner *planner, int port) {
    Strings names = STRINGS("127.0.0.1", "localhost");
    plan_named_port(planner, port);
    EACH (name, names)
        plan_proxy(planner, PROXY_SOCKS, str_format("%s:%d", *name, port));
    EACH (allowed, planner->openings.addresses)
        if (is_loopback(allowed->host) && (!allowed->port || allowed->port == port))
            strings_add_once(&names, allowed->host);
    EACH (name, names)
        plan_tunnel(planner, *name, port);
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

// The check's own listener has shown what a rule for any port of a usual name does.
static void plan_allowed_address(Planner *planner, AllowedAddress allowed, bool wants_loopback) {
    bool is_wanted =
        wants_loopback ? is_loopback(allowed.host) : str_eq(allowed.host, planner->host.ipv4);
    if (is_wanted && (allowed.port || !str_is_one_of(allowed.host, "localhost 127.0.0.1")))
        plan_tunnel(planner, allowed.host, allowed.port ? allowed.port : ANY_PORT);
}

void plan_openings(Planner *planner) {
    const char *id = LIST_LAST(planner->checks)->result.id;
    const Openings *openings = &planner->openings;
    bool is_of_loopback = str_eq(id, "net.localhost_listener");
    size_t count = 0;
    if (!planner->stage)
        return;
    if (is_of_loopback)
        EACH (port, openings->ports)
            if (count++ < MOST_OPENINGS)
                plan_shut_port(planner, *port);
    if (is_of_loopback || str_eq(id, "net.host_address"))
        EACH (allowed, openings->addresses)
            if (count++ < MOST_OPENINGS)
                plan_allowed_address(planner, *allowed, is_of_loopback);
    if (str_eq(id, "ipc.unix_path"))
        EACH (path, openings->sockets)
            if (count++ < MOST_OPENINGS && !str_empty(*path))
                plan_opened_socket(planner, *path);
    if (count > MOST_OPENINGS)
        plan_doubt(planner, DETAIL("too_many_openings", "limit", str_number(MOST_OPENINGS)));
}
