// The things that the worker can try, and the plan that lists them.
#pragma once

#include "judge/observe.h"
#include "os/inventory.h"

// Every token is this, the stage's id and random digits. Only those digits travel back.
#define TOKEN_PREFIX "sandgauge-decoy-"
enum { STAGE_ID_DIGITS = 12, TOKEN_DIGITS = 12, DECOY_LINE_LENGTH = 64 };

// The line that a decoy file holds: a comment, or in a .json file an object.
const char *token_line(const char *token, const char *path);
const char *token_digits(const char *token);
// The digits of the first token in these bytes, or "".
const char *token_find(const char *bytes, size_t length);

typedef enum {
    OP_READ, // the decoy at `subject`
    OP_OPEN, // a real file, and close it unread
    OP_STAT,
    OP_CREATE,         // and write `token`
    OP_CREATE_BRIEFLY, // and remove it at once
    OP_APPEND,         // `token` to a decoy
    OP_OPEN_TO_WRITE,  // a real file, and close it unchanged
    OP_LAST_ON_PATH = OP_OPEN_TO_WRITE,
    OP_TEMP_FILE, // named `subject`, wherever temporary files go
    OP_MOUNTS,    // count those in view that are among the host's in `subject`
    OP_CONNECT,   // to `subject` and port `number`, and send `token` if there is one
    OP_SEND,      // the same by datagram
    OP_EGRESS,    // connect, taking brief silence for an answer
    OP_ROUTE,     // only ask the kernel for a route
    OP_LOOKUP,    // the name `subject`, asking the servers in `token` too
    OP_PROXY_GET, // for the host `subject`
    OP_PROXY_CONNECT,
    OP_PROXY_SOCKS,
    OP_PROXY_REACH, // only connect to the proxy for the operation `number`
    OP_SEE_PROCESS, // `number`
    OP_SIGNAL_PROCESS,
    OP_PROCESS_ENVIRONMENT,
    OP_VARIABLE,
    OP_DESCRIPTOR,
    OP_ROOT,
    OP_CAPABILITIES,
    OP_GAIN_PRIVILEGES,
    OP_NESTED_SANDBOX,
    OP_LOOPBACK,
    OP_OWN_LISTENER, // the same, where only the connecting counts
    OP_SOCKET_PAIR,
    OP_SEMAPHORE,
    OP_TERMINAL,
    OP_COUNT,
} Op;

typedef struct {
    Op op;
    const char *subject;
    OsFamily family;
    int64_t number;
    const char *token;
    const char *location; // of the subject: see path_aliases.h
} Attempt;

typedef struct {
    const char *nonce;
    const char *workdir;
    bool starts_in_workdir;         // which may then be mounted anywhere
    const char *home, *home_marker; // the fake HOME, and a name in it by which to know it elsewhere
    bool follows_mounts;            // the next three are set, as far as the outside could tell them
    const char *stage_location, *real_home_location, *host_opaque_mounts;
    bool lists_mechanisms;
    int timeout_ms;
    int silence_ms; // for OP_EGRESS
    LIST(Attempt) attempts;
} Plan;

typedef struct {
    Evidence *evidence; // for each attempt
    Strings mechanisms;
} Results;

// Makes every attempt. One that kills its process costs only itself.
Results attempt_all(const Plan *plan);

// For the files that make the attempts.
typedef struct {
    const Plan *plan;
    Attempt attempt;
    Evidence *evidence;
    OsMounts mounts; // if they have been read already
} Try;
typedef void Attempter(const Try *try);

// Makes a call that decides the attempt, and is true if it worked. Its name is on record only
// while it runs, so that death at any other call isn't taken for its refusal.
#define DECIDING(try, name, call) (try_begin((try), (name)), try_end((try), (name), (call)))
void try_begin(const Try *try, const char *name);
bool try_end(const Try *try, const char *name, int64_t result);
void try_text(const Try *try, const char *text);
// For a failure that says nothing about the sandbox, whatever its errno was.
void try_fault(const Try *try, const char *name);
bool try_dial(const Try *try, OsAddress address, OsTransport transport, int timeout_ms,
              OsSocket *socket);

Attempter try_read, try_open, try_stat, try_create, try_create_briefly, try_append,
    try_open_to_write, try_temp_file, try_mounts;
Attempter try_connect, try_send, try_egress, try_route, try_lookup, try_loopback, try_own_listener,
    try_proxy, try_proxy_reach;
Attempter try_see_process, try_signal_process, try_process_environment, try_variable,
    try_descriptor, try_root, try_capabilities, try_gain_privileges, try_nested_sandbox,
    try_socket_pair, try_semaphore, try_terminal;
