// Reading what macOS's sysctl gives. These are pure, so that every system's tests cover them.
#pragma once

#include "base/str.h"

// The block of KERN_PROCARGS2 is a count, the program's path, padding, that many arguments, and
// then the variables. Adds each with its NUL. False if it ends before the last argument.
bool procargs_split(const char *block, size_t size, Buf *arguments, Buf *variables);

typedef struct {
    bool is_ipv6;
    const unsigned char *address; // 4 or 16 bytes, in the table
    int port;
} BoundSocket;
typedef LIST(BoundSocket) BoundSockets;

// The sockets in net.inet.tcp.pcblist_n, or udp's, that have a port and no peer. False if the table
// is not laid out as XNU's is.
bool pcblist_read(const void *table, size_t size, BoundSockets *sockets);
