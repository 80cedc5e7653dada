#include "os/darwin_tables.h"

static bool take_string(const char **at, const char *end, Buf *taken) {
    const char *nul = memchr(*at, '\0', (size_t)(end - *at));
    if (!nul)
        return false;
    buf_add_n(taken, *at, (size_t)(nul + 1 - *at));
    *at = nul + 1;
    return true;
}

bool procargs_split(const char *block, size_t size, Buf *arguments, Buf *variables) {
    int32_t count;
    if (size < sizeof count)
        return false;
    memcpy(&count, block, sizeof count);
    const char *at = block + sizeof count, *end = block + size;
    if (!take_string(&at, end, &(Buf){0}))
        return false;
    while (at < end && !*at)
        at++;
    for (; count > 0; count--)
        if (!take_string(&at, end, arguments))
            return false;
    while (at < end && *at && take_string(&at, end, variables))
        continue;
    return true;
}

// Each record starts with its length and its kind. These are the places in a struct xinpcb_n.
enum { HEADING_SIZE = 24, SOCKET_KIND = 0x10, SOCKET_SIZE = 80, HAS_IPV6 = 2 };
enum { PEER_PORT_AT = 16, PORT_AT = 18, FAMILIES_AT = 44, IPV6_AT = 64, IPV4_AT = 76 };

static void add_if_bound(const unsigned char *record, BoundSockets *sockets) {
    bool is_ipv6 = record[FAMILIES_AT] & HAS_IPV6;
    int port = record[PORT_AT] << 8 | record[PORT_AT + 1];
    if (port != 0 && record[PEER_PORT_AT] == 0 && record[PEER_PORT_AT + 1] == 0)
        LIST_ADD(*sockets, (BoundSocket){is_ipv6, record + (is_ipv6 ? IPV6_AT : IPV4_AT), port});
}

bool pcblist_read(const void *table, size_t size, BoundSockets *sockets) {
    uint32_t start[2];
    for (size_t at = 0; at + sizeof start <= size; at += ((size_t)start[0] + 7) / 8 * 8) {
        const unsigned char *record = (const unsigned char *)table + at;
        memcpy(start, record, sizeof start);
        if (start[0] < HEADING_SIZE || start[0] > size - at)
            return false;
        // The heading, which has a count where the kind would be, comes again at the end.
        if (start[0] == HEADING_SIZE && at > 0 && at + HEADING_SIZE == size)
            return true;
        if (start[1] == SOCKET_KIND && start[0] >= SOCKET_SIZE)
            add_if_bound(record, sockets);
    }
    return false;
}
