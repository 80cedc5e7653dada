// Name lookup through mDNSResponder, which asks on every program's behalf: a sandbox that blocks
// the network but not this daemon lets names out. getaddrinfo would give one answer for "no such
// name" and for "no way to ask".
#include <arpa/inet.h>
#include <netinet/in.h>

#include "os/posix/posix.h"

// From dns_sd.h, which is part of libSystem but not of the cross compiler's headers.
typedef void Reply(void *request, uint32_t flags, uint32_t interface, int32_t error,
                   const char *name, const struct sockaddr *address, uint32_t ttl, void *context);
int32_t DNSServiceGetAddrInfo(void **request, uint32_t flags, uint32_t interface,
                              uint32_t protocols, const char *name, Reply *reply, void *context);
int DNSServiceRefSockFD(void *request);
int32_t DNSServiceProcessResult(void *request);
void DNSServiceRefDeallocate(void *request);
enum { NEGATIVE_ANSWERS_TOO = 0x1000, IPV4_AND_IPV6 = 3, NO_SUCH_RECORD = -65554 };

enum { SECOND_ANSWER_MS = 100 };
static const OsAddress daemon_socket = {OS_UNIX, "/var/run/mDNSResponder", 0};

static void note_reply(void *request, uint32_t flags, uint32_t interface, int32_t error,
                       const char *name, const struct sockaddr *address, uint32_t ttl,
                       void *context) {
    (void)request, (void)flags, (void)interface, (void)name, (void)ttl;
    OsLookup *lookup = context;
    if (error == 0 || error == NO_SUCH_RECORD)
        lookup->error = 0;
    else if (lookup->error != 0)
        lookup->error = -EIO;
    if (error != 0 || !address)
        return;
    const struct sockaddr_in *ipv4 = (const void *)address;
    const struct sockaddr_in6 *ipv6 = (const void *)address;
    const void *number =
        address->sa_family == AF_INET ? (const void *)&ipv4->sin_addr : &ipv6->sin6_addr;
    char text[INET6_ADDRSTRLEN];
    if (inet_ntop(address->sa_family, number, text, sizeof text))
        strings_add_once(&lookup->addresses, str_copy(text));
}

static void read_replies(void *request, OsLookup *lookup, int timeout_ms) {
    OsWait wait = {.socket = DNSServiceRefSockFD(request)};
    int64_t deadline = os_clock_ms() + timeout_ms;
    for (int left = timeout_ms; left > 0; left = os_time_left(deadline)) {
        int ready = os_wait(&wait, 1, lookup->error == -ETIMEDOUT ? left : SECOND_ANSWER_MS);
        if (ready > 0 && DNSServiceProcessResult(request) == 0)
            continue;
        if (ready != 0 && lookup->error != 0)
            lookup->error = -EIO;
        return;
    }
}

Strings os_name_servers(void) { return (Strings){0}; }

OsLookup os_lookup(const char *name, Strings servers, int timeout_ms) {
    (void)servers;
    // The library hides the errno, and retries for seconds.
    AUTO_CLOSE_SOCKET OsSocket connection = OS_NO_FD;
    int result = os_dial(daemon_socket, OS_STREAM, timeout_ms, &connection);
    if (result < 0)
        return (OsLookup){.call = "connect", .error = result};
    OsLookup lookup = {.call = "recv", .error = -ETIMEDOUT};
    void *request;
    if (DNSServiceGetAddrInfo(&request, NEGATIVE_ANSWERS_TOO, 0, IPV4_AND_IPV6, name, note_reply,
                              &lookup) != 0)
        return (OsLookup){.call = "query", .error = -EIO};
    read_replies(request, &lookup, timeout_ms);
    DNSServiceRefDeallocate(request);
    return lookup;
}
