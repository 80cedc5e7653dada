// The kernel's tables of sockets.
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <sys/prctl.h>

#include "os/linux/proc_text.h"
#include "os/posix/posix.h"

enum { PAGE = 4096 };

// A table comes a page at a time, and a socket that closes in between makes the kernel skip a row.
// So a long one is read twice.
static int read_table(const char *path, Buf *text) {
    int result = proc_read(path, text);
    if (result == 0 && text->length > PAGE / 2 && !str_contains(path, "tcp"))
        os_read_file(path, SIZE_MAX, text);
    return result;
}

// A link-local address means nothing without its interface, which the table leaves out.
static void add_zone(OsAddress *address) {
    struct in6_addr wanted;
    struct ifaddrs *all;
    if (!str_starts(address->name, "fe80:") || inet_pton(AF_INET6, address->name, &wanted) != 1 ||
        getifaddrs(&all) < 0)
        return;
    for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next) {
        const struct sockaddr_in6 *own = (const void *)entry->ifa_addr;
        if (own && own->sin6_family == AF_INET6 && IN6_ARE_ADDR_EQUAL(&own->sin6_addr, &wanted)) {
            address->name = str_format("%s%%%s", address->name, entry->ifa_name);
            break;
        }
    }
    freeifaddrs(all);
}

static int list_from_proc(OsTransport transport, OsListeners *listeners) {
    const char *path = transport == OS_STREAM ? "/proc/net/tcp" : "/proc/net/udp";
    Buf text = {0};
    int result = read_table(path, &text);
    if (result < 0 || text.length == 0) // masked: a real table has a heading
        return result < 0 ? result : -EACCES;
    proc_parse_listeners(buf_text(&text), text.length, transport, listeners);
    result = read_table(str_format("%s6", path), &text);
    proc_parse_listeners(buf_text(&text), text.length, transport, listeners);
    return result == -ENOENT ? 0 : result; // a kernel without IPv6
}

static void add_listener(const struct inet_diag_msg *row, OsTransport transport,
                         OsListeners *listeners) {
    char name[INET6_ADDRSTRLEN] = "";
    inet_ntop(row->idiag_family, row->id.idiag_src, name, sizeof name);
    OsAddress address = {row->idiag_family == AF_INET ? OS_IPV4 : OS_IPV6, str_copy(name),
                         ntohs(row->id.idiag_sport)};
    LIST_ADD(*listeners, (OsListener){address, transport});
}

static int read_rows(OsFd kernel, OsTransport transport, OsListeners *listeners) {
    uint32_t packet[2 * PAGE];
    for (;;) {
        ptrdiff_t length = os_read(kernel, packet, sizeof packet);
        if (length <= 0)
            return -EIO;
        for (size_t at = 0; at + sizeof(struct nlmsghdr) + sizeof(int) <= (size_t)length;) {
            struct {
                struct nlmsghdr header;
                union {
                    int error;
                    struct inet_diag_msg row;
                };
            } message = {0};
            size_t left = (size_t)length - at;
            memcpy(&message, (char *)packet + at, left < sizeof message ? left : sizeof message);
            if (message.header.nlmsg_type == NLMSG_DONE)
                return message.error;
            if (message.header.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
                message.header.nlmsg_len < sizeof message)
                return -EIO;
            add_listener(&message.row, transport, listeners);
            at += NLMSG_ALIGN(message.header.nlmsg_len);
        }
    }
}

static int list_from_netlink(uint8_t family, OsTransport transport, OsListeners *listeners) {
    bool is_tcp = transport == OS_STREAM;
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 request;
    } message = {
        {.nlmsg_len = sizeof message,
         .nlmsg_type = SOCK_DIAG_BY_FAMILY,
         .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
        {.sdiag_family = family,
         .sdiag_protocol = is_tcp ? IPPROTO_TCP : IPPROTO_UDP,
         .idiag_states = 1U << (is_tcp ? TCP_LISTEN : TCP_CLOSE)},
    };
    AUTO_CLOSE OsFd kernel = OS_NO_FD;
    int type = SOCK_RAW | SOCK_NONBLOCK | SOCK_CLOEXEC;
    int result = unix_keep_fd(CHECKED(socket(AF_NETLINK, type, NETLINK_SOCK_DIAG)), &kernel);
    if (result == 0)
        result = os_write(kernel, &message, sizeof message);
    return result < 0 ? result : read_rows(kernel, transport, listeners);
}

// For /proc/net/tcp the kernel walks its whole table of connections, which takes longer than all
// the rest. Netlink doesn't, but a seccomp filter may kill for it.
int os_listeners(OsTransport transport, OsListeners *listeners) {
    bool is_listed = prctl(PR_GET_SECCOMP, 0, 0, 0, 0) == 0 &&
                     list_from_netlink(AF_INET, transport, listeners) == 0 &&
                     list_from_netlink(AF_INET6, transport, listeners) == 0;
    int result = is_listed ? 0 : list_from_proc(transport, listeners);
    EACH (listener, *listeners)
        add_zone(&listener->address);
    return result;
}

int os_local_listeners(OsListeners *listeners) {
    Buf text = {0};
    int result = read_table("/proc/net/unix", &text);
    proc_parse_local_listeners(buf_text(&text), text.length, listeners);
    return result;
}
