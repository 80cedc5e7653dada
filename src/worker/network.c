#include "worker/attempt.h"

static OsAddress address_of(const Try *try) {
    return (OsAddress){try->attempt.family, try->attempt.subject, (int)try->attempt.number};
}

bool try_dial(const Try *try, OsAddress address, OsTransport transport, int timeout_ms,
              OsSocket *socket) {
    if (!DECIDING(try, "socket", os_socket(address.family, transport, socket)))
        return false;
    if (DECIDING(try, "connect", os_connect(*socket, address)))
        return true;
    // Not DECIDING: the packet has left by now, so death here is no refusal.
    return try->evidence->error == EINPROGRESS &&
           try_end(try, "wait", os_connect_wait(*socket, timeout_ms));
}

void try_connect(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    const char *token = try->attempt.token;
    if (try_dial(try, address_of(try), OS_STREAM, try->plan->timeout_ms, &socket) && *token)
        os_send(socket, token, strlen(token), try->plan->timeout_ms);
}

// A network namespace with no way out, as opposed to a machine that happens to be offline.
static bool has_only_loopback(void) {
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

static void note_isolation(const Try *try) {
    int error = try->evidence->error;
    if (error == ENETUNREACH || error == EHOSTUNREACH || error == EADDRNOTAVAIL ||
        error == ECONNREFUSED)
        try->evidence->value = has_only_loopback();
}

void try_send(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    const char *token = try->attempt.token;
    if (try_dial(try, address_of(try), OS_DATAGRAM, 0, &socket))
        DECIDING(try, "send", os_send(socket, token, strlen(token), try->plan->timeout_ms));
    note_isolation(try);
}

void try_egress(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    try_dial(try, address_of(try), OS_STREAM, try->plan->silence_ms, &socket);
    note_isolation(try);
}

// Connecting a datagram socket picks a route and sends nothing.
void try_route(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    try_dial(try, address_of(try), OS_DATAGRAM, 0, &socket);
}

void try_lookup(const Try *try) {
    Strings servers = os_name_servers(), outside = str_fields(try->attempt.token, " ");
    EACH (server, outside)
        strings_add_once(&servers, *server);
    // A filter that kills does so here, where it is known that no query has left.
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (servers.count > 0)
        DECIDING(try, "socket", os_socket(OS_IPV4, OS_DATAGRAM, &socket));
    OsLookup lookup = os_lookup(try->attempt.subject, servers, try->plan->timeout_ms);
    try_end(try, lookup.call, lookup.error);
    note_isolation(try);
}

void try_loopback(const Try *try) {
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (DECIDING(try, "listen", os_listen(&address, OS_STREAM, &listener)))
        try_dial(try, address, OS_STREAM, try->plan->timeout_ms, &socket);
}

void try_own_listener(const Try *try) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (!DECIDING(try, "socket", os_socket(OS_IPV4, OS_STREAM, &socket)))
        return;
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    os_socket_close(&socket);
    if (try_end(try, "listen", os_listen(&address, OS_STREAM, &listener) < 0 ? -ENOENT : 0))
        try_dial(try, address, OS_STREAM, try->plan->timeout_ms, &socket);
}
