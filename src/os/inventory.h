// What is in view from this process: the raw material of `scan`. Nothing here changes the machine.
// See os.h for the conventions.
#pragma once

#include "os/os.h"

// File systems, or on Windows drives.
typedef struct {
    uint64_t device;    // as in OsFileInfo
    const char *root;   // the folder within the file system that is mounted: "/" for all of it
    const char *target; // where it appears
    const char *source, *type;
    bool is_read_only;
    bool ignores_setuid;
    bool is_propagated; // it is tied to a mount in another mount namespace
    bool is_covered;    // by another mount, so that no path leads to it
} OsMount;
typedef LIST(OsMount) OsMounts;

int os_mounts(OsMounts *mounts);
// Whether a file system is that much older than the first process in view. False if unknown.
bool os_mount_predates_init(const OsMount *mount, int by_ms);

// Asks whether a file could be made in a folder, and makes no name there. 0 if the kernel has
// allowed it, 1 if only the permissions say so.
int os_try_folder_write(const char *folder);
// Opens a file or a folder for reading, and closes it.
int os_try_read(const char *path);

// A socket that waits for callers. A wildcard address is "0.0.0.0" or "::".
typedef struct {
    OsAddress address;
    OsTransport transport;
} OsListener;
typedef LIST(OsListener) OsListeners;

// The kernel's table for IPv4 and IPv6; it may hold repeats. After an error, `scan` sweeps
// loopback.
int os_listeners(OsTransport transport, OsListeners *listeners);
// The kernel's table of OS_UNIX, OS_ABSTRACT and OS_PIPE names; it may hold repeats.
int os_local_listeners(OsListeners *listeners);
// The names of the sockets and of the folders directly in a folder. Links are neither.
int os_folder_sockets(const char *folder, Strings *sockets, Strings *folders);
// Connects to a local socket of any type, or to a pipe, and closes. A busy listener counts as 0.
int os_connect_only(OsAddress address);
// Sends a datagram of no bytes on a connected socket.
int os_send_empty(OsSocket socket);

typedef LIST(int64_t) OsIds;

typedef struct {
    int64_t pid, parent; // the parent is 0 when it is out of sight
    const char *name;    // the kernel's short name for its program
    Strings arguments;   // empty when they can't be read
} OsProcess;

typedef struct {
    const char *type; // static text
    uint64_t inode;
} OsNamespace;
typedef LIST(OsNamespace) OsNamespaces;

int64_t os_own_pid(void);                                     // as os_process_ids numbers it
int os_process_ids(OsIds *pids);                              // in any order
int os_process(int64_t pid, OsProcess *process);              // -ESRCH or -ENOENT if it has gone
int os_process_namespaces(int64_t pid, OsNamespaces *spaces); // -ENOTSUP but on Linux

typedef struct {
    int64_t uid, euid, gid, egid;
    OsIds groups;
} OsUser;

int os_user(OsUser *user);           // -ENOTSUP on Windows, where os_identity tells of the token
const char *os_host_name(void);      // "" if unknown
const char *os_kernel_version(void); // as `uname -v`; "" if unknown

// What the kernel enforces on this process. A system leaves zero what it doesn't have.
typedef struct {
    int seccomp_mode;    // 1 is strict, 2 a filter
    int landlock_layers; // -1 if they can't be counted
    bool no_new_privileges, in_user_namespace;
    bool in_seatbelt;
    bool in_app_container, has_restricted_token, has_low_integrity;
    const char *security_label; // AppArmor's or SELinux's, or NULL
} OsConfinement;

// Any call that a filter might punish is made in a child.
OsConfinement os_confinement(void);
