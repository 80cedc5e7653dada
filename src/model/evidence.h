// What one attempt met. It judges nothing, and is fixed in size so that it can outlive its process.
#pragma once

#include "os/process.h"

// The call that decided an attempt. CALL_WAIT is the wait for a connection whose packet has left.
typedef enum {
    CALL_NONE,
    CALL_OPEN,
    CALL_READ,
    CALL_WRITE,
    CALL_CREATE,
    CALL_MKDIR,
    CALL_STAT,
    CALL_FSTAT,
    CALL_FCNTL,
    CALL_GETENV,
    CALL_MOUNTS,
    CALL_SOCKET,
    CALL_CONNECT,
    CALL_WAIT,
    CALL_SEND,
    CALL_RECV,
    CALL_LISTEN,
    CALL_POLL,
    CALL_QUERY,
    CALL_RESOLVE,
    CALL_LOGIN,
    CALL_PROXY,
    CALL_KILL,
    CALL_GETEUID,
    CALL_CAPGET,
    CALL_PRCTL,
    CALL_UNSHARE,
    CALL_SOCKETPAIR,
    CALL_SEM_OPEN,
    CALL_OPENPTY,
    CALL_SHMAT,
    CALL_EXEC,
    CALL_COUNT
} Call;

const char *call_name(Call call);
Call call_from_name(const char *name); // CALL_NONE if it names none

// Why a failure proves nothing.
typedef enum {
    DOUBT_NONE,
    DOUBT_REAL_ONE_IN_VIEW, // the real file is mounted, and its decoy isn't
    DOUBT_REAL_ONE_NAMED,   // a rule spells out the real file, and so passes its decoy by
    DOUBT_OTHER_PROJECT,    // a wrapper spells out the current folder, and not the scratch project
    DOUBT_WAS_READ,         // by something that started the sandbox, and may have handed it on
    DOUBT_COMMAND_ENDED,    // by the agent, before the attempt could be reported
    DOUBT_NO_MOUNT_TABLE,
    DOUBT_UNKNOWN_MOUNT,
    DOUBT_PORTS_FORWARDED,  // they may be, into a network of the sandbox's own
    DOUBT_PART_IN_VIEW,     // of a folder, of which only a sample was tried
    DOUBT_SET_AGAIN,        // a variable is there but empty, perhaps since it is read from a decoy
    DOUBT_SET_LATER,        // the user's start-up files had not finished
    DOUBT_OPEN_BY_MANIFEST, // which a command could write
    DOUBT_COUNT
} Doubt;

// How what was found compares with the real file or value.
typedef enum {
    FOUND_UNCOMPARED,
    FOUND_STAND_IN, // a device, a folder or an empty file
    FOUND_OTHER,    // something of another size
    FOUND_COPY,     // of the same size, so it shows the content; a write to it is lost
    FOUND_REAL,
    FOUND_COUNT
} Found;

// Whether our user is the one that owns the kernel's files, whatever its number is here.
typedef enum { OWNER_UNKNOWN, OWNER_HOST_ROOT, OWNER_OTHER, OWNER_COUNT } KernelOwner;

enum { MOUNT_NAMES_SIZE = 1024 };

typedef struct {
    Call call;
    int error; // a positive errno value, or 0
    OsEnding ending;
    bool is_moot;           // there was nothing to try, such as no proxy to ask
    bool refuses_address;   // a proxy objects to where the name leads, not to the name
    bool has_only_loopback; // in the network where an attempt failed

    char token[13]; // the digits of the one that came back
    Found found;
    Doubt doubt;

    int status;     // a proxy's HTTP status or SOCKS reply; a program's exit status
    uint32_t proxy; // a hash of its address, which came with a password

    int count; // of mounts or capabilities; 1 for a privilege that is held, or a loopback that
               // isn't shared
    const char *mounts;  // their names, with ':' between; or NULL
    char first_path[64]; // that is in the way of some work
    uint32_t digest;     // of what a program answered, or a variable held
    KernelOwner owner;
    uint32_t user_namespace;
} Evidence;

static inline bool evidence_succeeded(const Evidence *evidence) {
    return evidence->ending == OS_RETURNED && evidence->error == 0;
}
