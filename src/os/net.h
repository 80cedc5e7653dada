// Sockets, all of them non-blocking. See os.h for the conventions.
#pragma once

#include "os/file.h"

typedef intptr_t OsSocket;

// OS_PIPE is a Windows named pipe, which behaves here like a stream socket.
typedef enum { OS_IPV4, OS_IPV6, OS_UNIX, OS_ABSTRACT, OS_PIPE } OsFamily;
typedef enum { OS_STREAM, OS_DATAGRAM } OsTransport;

typedef struct {
    OsFamily family;
    const char *name; // a numeric address, a path of any length, or an abstract or pipe name
    int port;
    bool is_for_everyone; // a pipe to listen on: even for a token that may write to nothing else
} OsAddress;

int os_socket(OsFamily family, OsTransport transport, OsSocket *opened);
void os_socket_close(OsSocket *socket); // and sets it to OS_NO_FD
#define AUTO_CLOSE_SOCKET __attribute__((cleanup(os_socket_close)))

// -EINPROGRESS means that a packet is on its way; os_connect_wait has the answer.
int os_connect(OsSocket socket, OsAddress address);
int os_connect_wait(OsSocket socket, int timeout_ms); // -ETIMEDOUT on silence
// Binds, and listens if it is a stream. A port of 0 is replaced by the one that was given out.
int os_listen(OsAddress *address, OsTransport transport, OsSocket *listener);
int os_accept(OsSocket listener, OsSocket *socket); // -EAGAIN if nobody is waiting
int os_send(OsSocket socket, const void *bytes, size_t length, int timeout_ms); // all of them
// 0 at the end of a stream, -ETIMEDOUT on silence.
ptrdiff_t os_receive(OsSocket socket, void *bytes, size_t size, int timeout_ms);

typedef struct {
    OsSocket socket; // OS_NO_FD is skipped
    bool for_writing;
    bool is_ready; // or has failed
} OsWait;

// The number that are ready: 0 when the time is up.
int os_wait(OsWait *waits, size_t count, int timeout_ms);

bool os_parse_ip(const char *text, OsFamily *family);

typedef struct {
    const char *name;
    const char *ipv4; // or NULL
    bool is_loopback;
} OsInterface;
typedef LIST(OsInterface) OsInterfaces;

// Those that are down too. One with several addresses may be listed several times.
int os_interfaces(OsInterfaces *interfaces);

typedef struct {
    const char *call; // the one that decided
    int error;        // 0 if a server answered, even "no such name"; -ETIMEDOUT on silence
    Strings addresses;
} OsLookup;

Strings os_name_servers(void); // empty where only the system's resolver knows them
// Asks `servers` at once; where there are none to ask, the system's resolver.
OsLookup os_lookup(const char *name, Strings servers, int timeout_ms);

// The same on every system (os/common.c). Sends no data.
int os_dial(OsAddress address, OsTransport transport, int timeout_ms, OsSocket *socket);
// Reads "HOST:PORT" or "[IPV6]:PORT"; without a port, `port` stands. The host is not resolved.
bool os_split_host_port(const char *text, const char **host, int *port);
