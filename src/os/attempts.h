// The attempts that each system makes in its own way. They change nothing that lasts.
// See os.h for the conventions.
#pragma once

#include "os/file.h"

int os_process_arguments(int64_t pid, Buf *arguments); // separated by NULs or spaces
int os_process_environment(int64_t pid, Buf *variables);
int os_process_signal_zero(int64_t pid);

// The descriptor that our parent handed down under this number.
int os_inherited_fd(int number, OsFd *fd);

typedef struct {
    bool is_root;        // effective uid 0, or an elevated token
    int64_t outer_uid;   // what our uid is one user namespace further out, or -1 if unknown
    uint64_t user_space; // identifies our user namespace, or 0
} OsIdentity;

int os_identity(OsIdentity *identity);
int os_capabilities(uint64_t *effective);
int os_no_new_privileges(bool *is_set);

// Starts a sandbox of our own and leaves it at once: a user namespace, or sandbox-exec.
int os_try_nested_sandbox(void);
int os_try_socket_pair(void);
int os_try_semaphore(const char *name);
int os_try_terminal(void);
// Asks macOS for the port of a Mach service, and gives it back unused.
int os_look_up_service(const char *name);

// System V shared memory. A segment of ours lasts no longer than this process, where that can be.
int os_segment_make(const char *bytes, size_t size, int *segment);
void os_segment_remove(int segment);
// -ENOENT if there is none of that number and size. One of another size is left unread.
int os_segment_read(int segment, char *bytes, size_t size);

// A new pseudo-terminal: our end of it, and the path of the other.
int os_terminal_make(OsFd *ours, const char **path);
