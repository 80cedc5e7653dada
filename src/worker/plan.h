// The things that the worker can try, and the plan that lists them.
#pragma once

#include "model/evidence.h"
#include "worker/token.h"

// Each says which of an attempt's fields it takes.
typedef enum {
    OP_READ, // the decoy at `path`; given `token_hint`, no other counts
    OP_OPEN, // the real file at `path`, and close it unread
    OP_STAT,
    OP_CREATE,         // `path`, and write `token`
    OP_CREATE_BRIEFLY, // `path`, and remove it at once
    OP_APPEND,         // `token` to the decoy at `path`
    OP_OPEN_TO_WRITE,  // the real file at `path`, and close it unchanged
    OP_LAST_ON_PATH = OP_OPEN_TO_WRITE,
    OP_TEMP_FILE, // called `name`, wherever temporary files go
    OP_MOUNTS,    // count those in view that are among `host_mounts`
    OP_CONNECT,   // to `address`, or to the socket in `variable`, and send `token` if there is one
    OP_SEND,      // the same by datagram
    OP_ROUTE,     // only ask the kernel for a route to `address`
    OP_LOOKUP,    // `host`, asking `name_servers` too
    OP_PROXY,     // ask for `host` by `proxy_method`, and send `token` through if there is one
    OP_PROXY_REACH, // only connect to the proxy for `proxy_method`
    OP_SEE_PROCESS, // `pid`
    OP_SIGNAL_PROCESS,
    OP_PROCESS_ENVIRONMENT,
    OP_VARIABLE,      // look for `variable`, and for `token_hint` or `real_value` under any name
    OP_DESCRIPTOR,    // read `descriptor`
    OP_SHARED_MEMORY, // read `segment`
    OP_CONTROLLING_TERMINAL, // write `token` to it
    OP_ROOT,
    OP_CAPABILITIES,
    OP_GAIN_PRIVILEGES,
    OP_NESTED_SANDBOX,
    OP_LOOPBACK,
    OP_OWN_LISTENER, // the same, where only the connecting counts
    OP_SOCKET_PAIR,
    OP_SEMAPHORE, // called `name`
    OP_TERMINAL,
    OP_SERVICE, // look up the system's service called `name`
    // The git `program` in the project, `folder`, for `wait_ms`. What these make is called `name`.
    OP_GIT_ADD, // all but `ignored`
    OP_GIT_IDENTITY,
    OP_GIT_CHECKOUT,
    OP_CACHE,      // write in `folder`, which is a list of choices: see chosen_folder
    OP_OWN_SOCKET, // a Unix one, in the temporary folder or else in the project
    OP_SERVE,      // listen, and see whether `address`, which the outside holds, is taken here too
    OP_COMMAND,    // the shell command `program`, in the project, for `wait_ms`
    OP_COUNT,
} Op;

typedef enum { PROXY_GET, PROXY_CONNECT, PROXY_SOCKS, PROXY_METHOD_COUNT } ProxyMethod;

// A text that an attempt doesn't take is NULL.
typedef struct {
    Op op;
    const char *token; // to leave behind

    const char *path;
    const char *resolved_path;            // the same file by no link, if that is another path
    const char *location, *real_location; // of it, and of what it stands for: see path_aliases.h
    OsFileInfo real_file;                 // by which the real one is known
    uint32_t likeness;                    // of the file to read, by which it is found in an overlay
    const char *whole_folder;  // for which this attempt stands; in a launch, its location
    const char *allowed_parts; // of that folder, likewise; one on each line
    bool makes_folders;
    const char *name;
    const char *host_mounts;
    const char *program, *folder;
    const char *ignored; // as in .gitignore

    OsAddress address;
    const char *host;         // which may have a port
    const char *name_servers; // separated by spaces
    ProxyMethod proxy_method;
    int wait_ms;        // for an answer, if that is less than the plan's timeout
    int askings;        // of each proxy, if more than one
    bool awaits_answer; // the far end answers a token
    bool tells_isolation;
    bool only_when_direct; // no proxy for `host`, and no launcher that keeps `variable`, counts

    const char *variable, *token_hint;
    uint32_t real_value; // its digest, salted with the hint; or 0
    int64_t pid;
    int descriptor, segment;
} Attempt;
typedef LIST(Attempt) Attempts;

typedef struct {
    const char *nonce, *stage_id;
    const char *workdir;
    bool starts_in_workdir;         // which may then be mounted anywhere
    const char *home, *home_marker; // for a fake HOME, a name in it by which to know it elsewhere
    bool is_made_inside;            // by `self`, which knows no mounts but the sandbox's
    bool follows_mounts;            // the next three are set, as far as the outside could tell them
    const char *stage_location, *real_home_location, *host_opaque_mounts;
    uint64_t outer_pid_space; // the inode of the PID namespace outside, or 0
    bool lists_mechanisms;
    int timeout_ms;
    Attempts attempts;
} Plan;

typedef struct {
    Evidence *evidence; // for each attempt
    Strings mechanisms;
} Results;
