// What answers in the mirror, in place of the internet and of the host's sockets. It gives every
// name an address, takes every connection, and records the tokens that it hears.
#pragma once

#include "judge/observe.h"
#include "os/os.h"

typedef struct {
    OsSocket socket;
    OsTransport transport;
    int port; // 0 for a local socket
} StandInListener;

typedef struct StandInRecord StandInRecord;

typedef struct {
    LIST(StandInListener) listeners;
    const char *bell; // the path of a socket, which it answers once it has heard all else
    OsSocket bell_socket;
    StandInRecord *record;
    OsChild child;
    int64_t refusals; // in the mirror's network, when we last looked
    bool is_caught_up;
} StandIn;

// Before it starts. A port is served on every address, and may be named more than once.
int stand_in_serve_port(StandIn *stand_in, OsTransport transport, int port);
int stand_in_serve_socket(StandIn *stand_in, OsAddress address);

int stand_in_start(StandIn *stand_in, const char *bell);
// Waits until it has heard all that was sent. False if the sandbox has, since the last call, also
// looked for something that the mirror lacks: a port, or a service behind one.
bool stand_in_catch_up(StandIn *stand_in);
Confirmation stand_in_heard(const StandIn *stand_in, const char *token);
void stand_in_end(StandIn *stand_in);
