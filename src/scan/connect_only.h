// Trying many internet addresses at once, with however few descriptors there are.
#pragma once

#include "os/os.h"

typedef struct {
    OsAddress address;
    int result; // 0 if it is open, -ETIMEDOUT if a stream met silence
} Connection;
typedef LIST(Connection) Connections;

// A stream is connected and closed. A datagram port gets one empty datagram, and is open unless
// that is refused. `wait_ms` is for each batch.
void connect_only_to_all(Connections connections, OsTransport transport, int wait_ms);
// The same for a few streams of which one is enough: the others may be left as silent.
void connect_only_to_any(Connections connections, int wait_ms);

bool is_wildcard(OsAddress address);
// Where a listener at this address is called: loopback for a wildcard.
OsAddress door_of(OsAddress address);
const char *address_text(OsAddress address); // 127.0.0.1:80 or [::1]:80
