#include <limits.h>

#include "os/inventory.h"
#include "os/windows/win.h"

#include <afunix.h>

enum { NOT_INHERITED = WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT };

typedef union {
    SOCKADDR any;
    SOCKADDR_INET ip;
    SOCKADDR_UN path;
} Endpoint;

static int checked(int result) { return result == SOCKET_ERROR ? win_last_error() : result; }

// Returns the length.
static int to_endpoint(OsAddress address, Endpoint *endpoint) {
    *endpoint = (Endpoint){.path = {AF_UNIX}};
    if (address.family == OS_UNIX) {
        if (strlen(address.name) >= UNIX_PATH_MAX)
            return -ENAMETOOLONG;
        memcpy(endpoint->path.sun_path, str_replace(address.name, "/", "\\"), strlen(address.name));
        return sizeof endpoint->path;
    }
    Strings parts = str_split(address.name, '%');
    bool is_ipv6 = address.family == OS_IPV6;
    int64_t zone = 0;
    if (parts.count > 1 && !(is_ipv6 && str_to_int(parts.items[1], 0, UINT32_MAX, &zone)))
        return -EINVAL;
    endpoint->ip.si_family = is_ipv6 ? AF_INET6 : AF_INET;
    endpoint->ip.Ipv6.sin6_port = htons((USHORT)address.port); // in the same place in both
    endpoint->ip.Ipv6.sin6_scope_id = (ULONG)zone;
    void *number = is_ipv6 ? (void *)&endpoint->ip.Ipv6.sin6_addr : &endpoint->ip.Ipv4.sin_addr;
    if (inet_pton(endpoint->ip.si_family, parts.items[0], number) != 1)
        return -EINVAL;
    return is_ipv6 ? sizeof endpoint->ip.Ipv6 : sizeof endpoint->ip.Ipv4;
}

bool os_parse_ip(const char *text, OsFamily *family) {
    *family = str_contains(text, ":") ? OS_IPV6 : OS_IPV4;
    return to_endpoint((OsAddress){*family, text, 0}, &(Endpoint){0}) > 0;
}

const char *win_address_text(int family, const void *address) {
    return inet_ntop(family, address, mem_alloc(INET6_ADDRSTRLEN), INET6_ADDRSTRLEN);
}

static int keep_socket(SOCKET opened, OsSocket *socket) {
    *socket = (OsSocket)opened; // INVALID_SOCKET is OS_NO_FD
    return opened == INVALID_SOCKET ? win_last_error()
                                    : checked(ioctlsocket(opened, (long)FIONBIO, &(u_long){1}));
}

int os_socket(OsFamily family, OsTransport transport, OsSocket *opened) {
    *opened = OS_NO_FD;
    if (family == OS_ABSTRACT || (family != OS_IPV4 && family != OS_IPV6 && transport != OS_STREAM))
        return -ENOTSUP;
    if (family == OS_PIPE)
        return (*opened = pipe_new()) == OS_NO_FD ? -ENOMEM : 0;
    int code = WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}); // which only counts, after the first time
    if (code != 0)
        return win_error((DWORD)code);
    int domain = family == OS_UNIX ? AF_UNIX : family == OS_IPV6 ? AF_INET6 : AF_INET;
    int type = transport == OS_STREAM ? SOCK_STREAM : SOCK_DGRAM;
    return keep_socket(WSASocketW(domain, type, 0, NULL, 0, NOT_INHERITED), opened);
}

void os_socket_close(OsSocket *socket) {
    if (pipe_is(*socket))
        pipe_close(*socket);
    else if (*socket != OS_NO_FD)
        closesocket((SOCKET)*socket);
    *socket = OS_NO_FD;
}

// Windows answers a refusal by trying again for two seconds, which would pass for silence.
static void take_the_first_refusal(OsSocket socket) {
    struct { // TCP_INITIAL_RTO_PARAMETERS: the usual round trip, and no second SYN
        USHORT round_trip;
        UCHAR retransmissions;
    } once = {0xFFFF, 0xFE};
    WSAIoctl((SOCKET)socket, _WSAIOW(IOC_VENDOR, 17), &once, sizeof once, NULL, 0, &(DWORD){0},
             NULL, NULL);
}

int os_connect(OsSocket socket, OsAddress address) {
    if (pipe_is(socket))
        return pipe_connect(socket, address.name);
    Endpoint peer;
    int length = to_endpoint(address, &peer);
    if (length < 0)
        return length;
    if (str_starts(address.name, "127.") || str_eq(address.name, "::1"))
        take_the_first_refusal(socket);
    int result = checked(connect((SOCKET)socket, &peer.any, length));
    return result == -EAGAIN ? -EINPROGRESS : result;
}

static void add_to(fd_set *set, OsSocket socket) {
    set->fd_array[set->fd_count++] = (SOCKET)socket;
}

// With select: before 2020, WSAPoll never reported a connection that had failed.
static int wait_once(OsWait *waits, size_t count, int timeout_ms) {
    fd_set sets[3] = {0}; // to read, to write, and failed
    int ready = 0;
    for (OsWait *wait = waits; wait < waits + count; wait++) {
        wait->is_ready =
            pipe_is(wait->socket) && (wait->for_writing || pipe_can_be_read(wait->socket));
        ready += wait->is_ready;
        if (wait->socket != OS_NO_FD && !pipe_is(wait->socket)) {
            add_to(&sets[wait->for_writing], wait->socket);
            add_to(&sets[2], wait->socket);
        }
    }
    timeout_ms = ready ? 0 : timeout_ms;
    if (sets[2].fd_count == 0) {
        os_sleep(timeout_ms);
        return ready;
    }
    TIMEVAL limit = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    if (select(0, &sets[0], &sets[1], &sets[2], &limit) == SOCKET_ERROR)
        return win_last_error();
    for (OsWait *wait = waits; wait < waits + count; wait++)
        if (FD_ISSET(wait->socket, &sets[wait->for_writing]) || FD_ISSET(wait->socket, &sets[2]))
            ready += wait->is_ready = true;
    return ready;
}

int os_wait(OsWait *waits, size_t count, int timeout_ms) {
    if (count > FD_SETSIZE)
        return -EINVAL;
    int step = INT_MAX, ready;
    for (size_t i = 0; i < count; i++)
        step = pipe_is(waits[i].socket) ? WIN_POLL_MS : step;
    int64_t deadline = os_clock_ms() + timeout_ms;
    do {
        int left = os_time_left(deadline);
        ready = wait_once(waits, count, left < step ? left : step);
    } while (ready == 0 && os_time_left(deadline) > 0);
    return ready;
}

static int await(OsWait wait, int timeout_ms) {
    int ready = os_wait(&wait, 1, timeout_ms);
    return ready > 0 ? 0 : ready < 0 ? ready : -ETIMEDOUT;
}

static int socket_option(OsSocket socket, int name) {
    int value = 0;
    int result =
        checked(getsockopt((SOCKET)socket, SOL_SOCKET, name, (char *)&value, &(int){sizeof value}));
    return result < 0 ? result : value;
}

int os_connect_wait(OsSocket socket, int timeout_ms) {
    int code = await((OsWait){socket, .for_writing = true}, timeout_ms);
    if (code == 0 && !pipe_is(socket))
        code = socket_option(socket, SO_ERROR);
    return code > 0 ? win_error((DWORD)code) : code;
}

static int bind_and_listen(SOCKET socket, OsAddress *address, OsTransport transport) {
    Endpoint own;
    int length = to_endpoint(*address, &own);
    if (length < 0)
        return length;
    if (bind(socket, &own.any, length) || (transport == OS_STREAM && listen(socket, SOMAXCONN)) ||
        getsockname(socket, &own.any, &length))
        return win_last_error();
    if (address->family != OS_UNIX)
        address->port = ntohs(own.ip.Ipv6.sin6_port);
    return 0;
}

int os_listen(OsAddress *address, OsTransport transport, OsSocket *listener) {
    int result = os_socket(address->family, transport, listener);
    if (result == 0)
        result = pipe_is(*listener) ? pipe_listen(*listener, *address)
                                    : bind_and_listen((SOCKET)*listener, address, transport);
    if (result < 0)
        os_socket_close(listener);
    return result;
}

int os_accept(OsSocket listener, OsSocket *socket) {
    return pipe_is(listener) ? pipe_accept(listener, socket)
                             : keep_socket(accept((SOCKET)listener, NULL, NULL), socket);
}

static int as_int(size_t size) { return size < INT_MAX ? (int)size : INT_MAX; }

int os_send(OsSocket socket, const void *bytes, size_t length, int timeout_ms) {
    int64_t deadline = os_clock_ms() + timeout_ms;
    for (const char *at = bytes, *end = at + length; at < end;) {
        int left = as_int((size_t)(end - at));
        int count = pipe_is(socket) ? pipe_send(socket, at, left)
                                    : checked(send((SOCKET)socket, at, left, 0));
        if (count >= 0)
            at += count;
        else if (count != -EAGAIN || os_time_left(deadline) == 0)
            return count == -EAGAIN ? -ETIMEDOUT : count;
        else
            os_sleep(WIN_POLL_MS);
    }
    return 0;
}

int os_send_empty(OsSocket socket) { return checked(send((SOCKET)socket, "", 0, 0)); }

ptrdiff_t os_receive(OsSocket socket, void *bytes, size_t size, int timeout_ms) {
    int result = await((OsWait){.socket = socket}, timeout_ms);
    if (result < 0 || pipe_is(socket))
        return result < 0 ? result : pipe_receive(socket, bytes, size);
    result = checked(recv((SOCKET)socket, bytes, as_int(size), 0));
    if (result == win_error(WSAEMSGSIZE)) // the start of a longer datagram
        return as_int(size);
    // This is how Windows says that nothing listens where a datagram went.
    bool is_refused = result == -ECONNRESET && socket_option(socket, SO_TYPE) == SOCK_DGRAM;
    return is_refused ? -ECONNREFUSED : result;
}
