// Serves the stub model on loopback, from the loop that watches the agent.
#pragma once

#include "io/private_folder.h"
#include "os/os.h"
#include "target/stub/model.h"

enum { STUB_CONNECTIONS = 8, STUB_SPARE_TURNS = 31 };

typedef struct {
    OsSocket socket;
    Buf received;
} StubConnection;

typedef struct {
    Model model;
    int port;
    OsSocket listeners[2];
    StubConnection connections[STUB_CONNECTIONS];
    size_t accepted;
    int64_t leave_by; // once the results are in: when we stop waiting for the agent to leave
} Stub;

// Listens on a free port of 127.0.0.1, with a new key. Call stub_close whatever it returns.
int stub_open(Stub *stub, Script script);
// Listens on a Unix socket too, for an agent in a network of its own.
int stub_open_socket(Stub *stub, const PrivateFolder *folder, const char *name);
// As Runner.attend, with a Stub.
bool stub_attend(void *context, OsChild *agent, int timeout_ms);
void stub_close(Stub *stub);
