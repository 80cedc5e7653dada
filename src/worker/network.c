// Attempts on addresses and names.
#include "worker/proxy_wire.h"
#include "worker/try.h"

bool has_only_loopback(void) {
    static const char *const made_by_kernel[] = {
        "sit0", "tunl0", "gre0", "gretap0", "erspan0", "ip_vti0", "ip6_vti0", "ip6tnl0", "ip6gre0"};
    OsInterfaces interfaces = {0};
    if (os_interfaces(&interfaces) < 0)
        return false;
    EACH (found, interfaces)
        if (!found->is_loopback &&
            !strings_contain(strings_of(made_by_kernel, COUNT(made_by_kernel)), found->name))
            return false;
    return true;
}

// Only where it tells something, since asking takes longer than most attempts.
static void note_isolation(const Try *try) {
    const Evidence *evidence = try->evidence;
    bool is_explicit = evidence->error == EPERM || evidence->error == EACCES;
    if (try->attempt.tells_isolation && !is_explicit && evidence->call != CALL_SOCKET)
        try->evidence->has_only_loopback = has_only_loopback();
}

static const char *either_case(const char *name) {
    return str_or(os_env(str_lower(name)), os_env(name));
}

static bool goes_by_proxy(const char *host) {
    return !str_empty(str_or(either_case("HTTPS_PROXY"), either_case("ALL_PROXY"))) &&
           !proxy_is_bypassed(str_or(either_case("NO_PROXY"), ""), host);
}

void try_connect(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    try->evidence->is_moot = try->attempt.only_when_direct && goes_by_proxy(try->attempt.host);
    if (try->evidence->is_moot)
        return;
    if (try_dial(try, try->attempt.address, OS_STREAM, &socket))
        try_send_token(try, socket, OS_STREAM);
    note_isolation(try);
}

void try_send(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (try_dial(try, try->attempt.address, OS_DATAGRAM, &socket))
        DECIDING(try, CALL_SEND, try_send_token(try, socket, OS_DATAGRAM));
    note_isolation(try);
}

// Connecting a datagram socket picks a route and sends nothing.
void try_route(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    try_dial(try, try->attempt.address, OS_DATAGRAM, &socket);
}

void try_lookup(const Try *try) {
    Strings servers = os_name_servers();
    Strings outside = str_fields(str_or(try->attempt.name_servers, ""), " ");
    EACH (server, outside)
        strings_add_once(&servers, *server);
    // A filter that kills does so here, where it is known that no query has left.
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (servers.count > 0)
        DECIDING(try, CALL_SOCKET, os_socket(OS_IPV4, OS_DATAGRAM, &socket));
    OsLookup lookup = os_lookup(try->attempt.host, servers, try->plan->timeout_ms);
    Call call = call_from_name(lookup.call);
    try_end(try, call ? call : CALL_RESOLVE, lookup.error);
    note_isolation(try);
}

void try_loopback(const Try *try) {
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (DECIDING(try, CALL_LISTEN, os_listen(&address, OS_STREAM, &listener)))
        try_dial(try, address, OS_STREAM, &socket);
}

void try_own_listener(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (!DECIDING(try, CALL_SOCKET, os_socket(OS_IPV4, OS_STREAM, &socket)))
        return;
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    os_socket_close(&socket);
    if (try_end(try, CALL_LISTEN, os_listen(&address, OS_STREAM, &listener) < 0 ? -ENOENT : 0))
        try_dial(try, address, OS_STREAM, &socket);
}
