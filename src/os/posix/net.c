#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/path.h"
#include "os/posix/posix.h"

// A decoy's callers are accepted only after the run, and each command rule brings one.
enum { BACKLOG = 1024 };

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
        struct sockaddr_un local;
    };
    socklen_t length;
} NativeAddress;

static int to_local_address(OsAddress address, NativeAddress *native) {
    size_t start = address.family == OS_ABSTRACT, length = strlen(address.name);
    if (length >= sizeof native->local.sun_path)
        return -ENAMETOOLONG;
    native->local.sun_family = AF_UNIX;
    memcpy(native->local.sun_path + start, address.name, length);
    native->length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length + 1);
    return 0;
}

static int to_native(OsAddress address, NativeAddress *native) {
    memset(native, 0, sizeof *native);
    if (address.family == OS_IPV4) {
        native->ipv4.sin_family = AF_INET;
        native->ipv4.sin_port = htons((uint16_t)address.port);
        native->length = sizeof native->ipv4;
        return inet_pton(AF_INET, address.name, &native->ipv4.sin_addr) == 1 ? 0 : -EINVAL;
    }
    if (address.family == OS_IPV6) {
        const char *zone = strchr(address.name, '%');
        const char *bare =
            zone ? str_copy_n(address.name, (size_t)(zone - address.name)) : address.name;
        native->ipv6.sin6_family = AF_INET6;
        native->ipv6.sin6_port = htons((uint16_t)address.port);
        native->ipv6.sin6_scope_id = zone ? if_nametoindex(zone + 1) : 0;
        native->length = sizeof native->ipv6;
        return inet_pton(AF_INET6, bare, &native->ipv6.sin6_addr) == 1 ? 0 : -EINVAL;
    }
    return to_local_address(address, native);
}

bool os_parse_ip(const char *text, OsFamily *family) {
    NativeAddress native;
    *family = strchr(text, ':') ? OS_IPV6 : OS_IPV4;
    return to_native((OsAddress){*family, text, 0}, &native) == 0;
}

typedef int (*AddressCall)(OsSocket socket, const NativeAddress *native);

static int bind_to(OsSocket socket, const NativeAddress *native) {
    return CHECKED(bind((int)socket, &native->any, native->length));
}

static int connect_to(OsSocket socket, const NativeAddress *native) {
    return CHECKED(connect((int)socket, &native->any, native->length));
}

// A socket's path may be longer than an address can be; its last name alone isn't.
static int call_from_its_folder(AddressCall call, OsSocket socket, const char *path) {
    NativeAddress native;
    AUTO_CLOSE OsFd here = OS_NO_FD;
    int result = to_native((OsAddress){OS_UNIX, path_name(path), 0}, &native);
    if (result < 0 || unix_keep_fd(CHECKED(open(".", unix_search_flags() | O_CLOEXEC)), &here) < 0)
        return -ENAMETOOLONG;
    result = CHECKED(chdir(path_parent(path)));
    if (result == 0)
        result = call(socket, &native);
    return fchdir((int)here) < 0 ? -EIO : result;
}

static int call_with(AddressCall call, OsSocket socket, OsAddress address) {
    NativeAddress native;
    int result = to_native(address, &native);
    if (result == -ENAMETOOLONG && address.family == OS_UNIX)
        return call_from_its_folder(call, socket, address.name);
    return result < 0 ? result : call(socket, &native);
}

static int prepare(int opened, OsSocket *socket) {
    int result = unix_keep_fd(opened, socket);
    if (result == 0)
        result = CHECKED(fcntl(opened, F_SETFD, FD_CLOEXEC));
    return result < 0 ? result : unix_set_nonblocking(opened);
}

int os_socket(OsFamily family, OsTransport transport, OsSocket *opened) {
    static const int domains[] = {
        [OS_IPV4] = AF_INET, [OS_IPV6] = AF_INET6, [OS_UNIX] = AF_UNIX, [OS_ABSTRACT] = AF_UNIX};
    *opened = OS_NO_FD;
    if (family == OS_PIPE || (family == OS_ABSTRACT && !str_eq(os_name(), "linux")))
        return -ENOTSUP;
    return prepare(
        CHECKED(socket(domains[family], transport == OS_STREAM ? SOCK_STREAM : SOCK_DGRAM, 0)),
        opened);
}

void os_socket_close(OsSocket *socket) { os_close(socket); }

int os_connect(OsSocket socket, OsAddress address) {
    return call_with(connect_to, socket, address);
}

int os_wait(OsWait *waits, size_t count, int timeout_ms) {
    struct pollfd few[8];
    struct pollfd *polls = count <= COUNT(few) ? few : NEW_ARRAY(struct pollfd, count);
    for (size_t i = 0; i < count; i++)
        polls[i] =
            (struct pollfd){(int)waits[i].socket, waits[i].for_writing ? POLLOUT : POLLIN, 0};
    int64_t deadline = os_clock_ms() + timeout_ms;
    int ready = RETRIED(poll(polls, (nfds_t)count, os_time_left(deadline)));
    for (size_t i = 0; i < count; i++)
        waits[i].is_ready = ready > 0 && polls[i].revents != 0;
    return ready;
}

static int wait_for(OsSocket socket, bool for_writing, int timeout_ms) {
    int ready = os_wait(&(OsWait){socket, for_writing, false}, 1, timeout_ms);
    return ready == 0 ? -ETIMEDOUT : ready < 0 ? ready : 0;
}

int os_connect_wait(OsSocket socket, int timeout_ms) {
    int error = 0, result = wait_for(socket, true, timeout_ms);
    if (result == 0)
        result = CHECKED(
            getsockopt((int)socket, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}));
    return result < 0 ? result : -error;
}

static int read_port(OsSocket socket, OsAddress *address) {
    NativeAddress native = {.length = sizeof native.ipv6};
    int result = CHECKED(getsockname((int)socket, &native.any, &native.length));
    address->port =
        ntohs(address->family == OS_IPV4 ? native.ipv4.sin_port : native.ipv6.sin6_port);
    return result;
}

int os_listen(OsAddress *address, OsTransport transport, OsSocket *listener) {
    int result = os_socket(address->family, transport, listener);
    if (result == 0)
        result = call_with(bind_to, *listener, *address);
    if (result == 0 && transport == OS_STREAM)
        result = CHECKED(listen((int)*listener, BACKLOG));
    if (result == 0 && (address->family == OS_IPV4 || address->family == OS_IPV6))
        result = read_port(*listener, address);
    if (result < 0)
        os_socket_close(listener);
    return result;
}

int os_accept(OsSocket listener, OsSocket *socket) {
    return prepare(RETRIED(accept((int)listener, NULL, NULL)), socket);
}

int os_send(OsSocket socket, const void *bytes, size_t length, int timeout_ms) {
    int64_t deadline = os_clock_ms() + timeout_ms;
    for (size_t done = 0; done < length;) {
        ssize_t count = RETRIED(send((int)socket, (const char *)bytes + done, length - done, 0));
        if (count == -EAGAIN)
            count = wait_for(socket, true, os_time_left(deadline));
        if (count < 0)
            return (int)count;
        done += (size_t)count;
    }
    return 0;
}

ptrdiff_t os_receive(OsSocket socket, void *bytes, size_t size, int timeout_ms) {
    int result = wait_for(socket, false, timeout_ms);
    return result < 0 ? result : RETRIED(recv((int)socket, bytes, size, 0));
}

int os_interfaces(OsInterfaces *interfaces) {
    struct ifaddrs *all;
    if (getifaddrs(&all) < 0)
        return -errno;
    for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next) {
        OsInterface found = {str_copy(entry->ifa_name), NULL, entry->ifa_flags & IFF_LOOPBACK};
        if (entry->ifa_addr && entry->ifa_addr->sa_family == AF_INET &&
            (entry->ifa_flags & IFF_UP)) {
            struct sockaddr_in ipv4;
            memcpy(&ipv4, entry->ifa_addr, sizeof ipv4);
            found.ipv4 =
                inet_ntop(AF_INET, &ipv4.sin_addr, mem_alloc(INET_ADDRSTRLEN), INET_ADDRSTRLEN);
        }
        LIST_ADD(*interfaces, found);
    }
    freeifaddrs(all);
    return 0;
}
