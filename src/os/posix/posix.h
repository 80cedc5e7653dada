// Shared by the POSIX files and those of each POSIX system.
#pragma once

#include <unistd.h>

#include "os/os.h"

// A system call's result in our convention.
#define CHECKED(call)                       \
    __extension__({                         \
        __typeof__(call) checked_ = (call); \
        checked_ < 0 ? -errno : checked_;   \
    })
// The same, tried again while a signal interrupts it.
#define RETRIED(call)                           \
    __extension__({                             \
        __typeof__(call) retried_;              \
        do                                      \
            retried_ = (call);                  \
        while (retried_ < 0 && errno == EINTR); \
        retried_ < 0 ? -errno : retried_;       \
    })

// Stores a descriptor that CHECKED or RETRIED gave, and returns 0 or the error.
int unix_keep_fd(int result, OsFd *fd);
int unix_make_pipe(OsFd ends[2]); // both close on exec
int unix_set_nonblocking(OsFd fd);
// Opens the folder that holds `path`, through no symbolic link.
int unix_open_parent(const char *absolute_path, OsFd *parent);
// Adds a folder's entry to the list for its kind, if there is one. `listed` is its d_type.
void unix_sort_entry(int folder, const char *name, int listed, Strings *sockets, Strings *folders);
// Readable after a child has ended or an interrupt has come.
OsFd unix_wakeup_fd(void);

// Each system's own.
int unix_search_flags(void); // for opening a folder that we may enter but not list
int unix_unlock_folder(OsFd parent, const char *name); // chmod 700, unless it is a link
void unix_die_with_parent(void);
