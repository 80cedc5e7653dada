// What lies behind a mount.
#pragma once

#include "os/inventory.h"

typedef enum {
    STORAGE_UNKNOWN,
    STORAGE_PERSISTENT,
    STORAGE_MEMORY,
    STORAGE_PRIVATE, // memory that was mounted for this sandbox alone, by all the signs
    STORAGE_KERNEL,  // such as /proc: no files of anyone's
} Storage;

const char *storage_name(Storage storage);
Storage storage_of_mount(OsMounts mounts, const OsMount *mount);
Storage storage_of_device(OsMounts mounts, uint64_t device);
// Whether a walk should stay out: it is the kernel's, or could keep us waiting on a server.
bool is_unfit_to_walk(const OsMount *mount);
// Whether a memory file system is a sandbox's own, if that may take `start_ms` to start.
bool mount_is_fresh(const OsMount *mount, int start_ms);
