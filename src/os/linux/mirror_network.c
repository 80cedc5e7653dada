#include "os/linux/mirror_network.h"

#include <net/if.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <linux/rtnetlink.h>

#include "os/mirror.h"
#include "os/posix/posix.h"

enum { LOOPBACK_INDEX = 1, BACKLOG = 512, TABLE_LIMIT = 1 << 16 };

static int ask_kernel(OsFd netlink, struct nlmsghdr *request) {
    struct {
        struct nlmsghdr header;
        struct nlmsgerr outcome;
    } reply;
    request->nlmsg_flags |= NLM_F_REQUEST | NLM_F_ACK;
    int result = os_write(netlink, request, request->nlmsg_len);
    ptrdiff_t length = result < 0 ? result : os_read(netlink, &reply, sizeof reply);
    if (length != (ptrdiff_t)sizeof reply)
        return length < 0 ? (int)length : -EIO;
    return reply.outcome.error;
}

static int raise_loopback(OsFd netlink) {
    struct {
        struct nlmsghdr header;
        struct ifinfomsg link;
    } request = {{sizeof request, RTM_NEWLINK},
                 {.ifi_index = LOOPBACK_INDEX, .ifi_flags = IFF_UP, .ifi_change = IFF_UP}};
    return ask_kernel(netlink, &request.header);
}

// As `ip route add local default dev lo`.
static int route_all_to_loopback(OsFd netlink, unsigned char family) {
    struct {
        struct nlmsghdr header;
        struct rtmsg route;
        struct rtattr device;
        int index;
    } request = {{sizeof request, RTM_NEWROUTE, NLM_F_CREATE},
                 {family, .rtm_table = RT_TABLE_LOCAL, .rtm_protocol = RTPROT_BOOT,
                  .rtm_scope = RT_SCOPE_HOST, .rtm_type = RTN_LOCAL},
                 {RTA_LENGTH(sizeof(int)), RTA_OIF},
                 LOOPBACK_INDEX};
    return ask_kernel(netlink, &request.header);
}

int linux_make_every_address_local(void) {
    AUTO_CLOSE OsFd netlink = OS_NO_FD;
    int result =
        unix_keep_fd(CHECKED(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE)), &netlink);
    if (result == 0)
        result = raise_loopback(netlink);
    if (result == 0)
        result = route_all_to_loopback(netlink, AF_INET);
    if (result == 0) // a kernel may have no IPv6, which the control then finds
        route_all_to_loopback(netlink, AF_INET6);
    return result;
}

static int turn_on(OsSocket socket, int level, int option) {
    return CHECKED(setsockopt((int)socket, level, option, &(int){1}, sizeof(int)));
}

static int prepare_listener(OsSocket listener, bool is_ipv6, OsTransport transport) {
    int result = is_ipv6 ? turn_on(listener, IPPROTO_IPV6, IPV6_V6ONLY) : 0;
    if (result == 0 && is_ipv6) // or it could answer only from an address of an interface
        result = turn_on(listener, IPPROTO_IP, IP_FREEBIND);
    if (result < 0 || transport == OS_STREAM)
        return result;
    return is_ipv6 ? turn_on(listener, IPPROTO_IPV6, IPV6_RECVPKTINFO)
                   : turn_on(listener, IPPROTO_IP, IP_PKTINFO);
}

int linux_listen_everywhere(OsFamily family, OsTransport transport, int port, OsSocket *listener) {
    struct sockaddr_in ipv4 = {AF_INET, htons((uint16_t)port)};
    struct sockaddr_in6 ipv6 = {AF_INET6, htons((uint16_t)port)};
    int result = os_socket(family, transport, listener);
    if (result == 0)
        result = prepare_listener(*listener, family == OS_IPV6, transport);
    if (result == 0)
        result = CHECKED(family == OS_IPV6
                             ? bind((int)*listener, (struct sockaddr *)&ipv6, sizeof ipv6)
                             : bind((int)*listener, (struct sockaddr *)&ipv4, sizeof ipv4));
    if (result == 0 && transport == OS_STREAM)
        result = CHECKED(listen((int)*listener, BACKLOG));
    if (result < 0)
        os_socket_close(listener);
    return result;
}

// What the kernel says of where the datagram arrived is also how to ask it to send from there.
int os_mirror_answer(OsSocket listener, OsAnswer *answer, void *context) {
    unsigned char packet[1500];
    struct sockaddr_in6 caller;
    _Alignas(struct cmsghdr) char arrival[64];
    struct iovec bytes = {packet, sizeof packet};
    struct msghdr message = {.msg_name = &caller,
                             .msg_namelen = sizeof caller,
                             .msg_iov = &bytes,
                             .msg_iovlen = 1,
                             .msg_control = arrival,
                             .msg_controllen = sizeof arrival};
    ssize_t length = RETRIED(recvmsg((int)listener, &message, 0));
    if (length < 0)
        return (int)length;
    bytes.iov_len = answer(packet, (size_t)length, sizeof packet, context);
    length = RETRIED(sendmsg((int)listener, &message, 0));
    return length < 0 ? (int)length : 0;
}

// The table has a line of names for each protocol, and then a line of their values.
int64_t os_mirror_refusals(void) {
    Buf table = {0};
    int result = os_read_file("/proc/self/net/snmp", TABLE_LIMIT, &table);
    Strings lines = str_fields(buf_text(&table), "\n");
    for (size_t i = 0; i + 1 < lines.count; i++) {
        if (!str_starts(lines.items[i], "Tcp:"))
            continue;
        Strings names = str_fields(lines.items[i], " "),
                values = str_fields(lines.items[i + 1], " ");
        int64_t count;
        for (size_t at = 0; at < names.count && at < values.count; at++)
            if (str_eq(names.items[at], "AttemptFails") &&
                str_to_int(values.items[at], 0, INT64_MAX, &count))
                return count;
    }
    return result < 0 ? result : -ENOENT;
}
