#include "scan/storage.h"

static bool is_kernels(const OsMount *mount) {
    return str_is_one_of(mount->type,
                         "proc sysfs cgroup cgroup2 devpts devfs mqueue securityfs debugfs "
                         "tracefs bpf pstore configfs fusectl hugetlbfs binfmt_misc autofs "
                         "efivarfs selinuxfs nsfs rpc_pipefs");
}

static bool is_memory(const OsMount *mount) {
    return str_is_one_of(mount->type, "tmpfs ramfs devtmpfs");
}

// A host's own is tied to its other namespaces, or named, or older than the sandbox.
bool mount_is_fresh(const OsMount *mount, int start_ms) {
    return str_is_one_of(mount->root, "/ /newroot") && !mount->is_propagated &&
           str_is_one_of(mount->source, "tmpfs none shm") &&
           !os_mount_predates_init(mount, start_ms);
}

const char *storage_name(Storage storage) {
    static const char *const names[] = {"unknown", "persistent", "memory", "private_memory",
                                        "kernel"};
    return names[storage];
}

Storage storage_of_mount(OsMounts mounts, const OsMount *mount) {
    if (!is_memory(mount))
        return is_kernels(mount) ? STORAGE_KERNEL : STORAGE_PERSISTENT;
    EACH (other, mounts)
        if (other->device == mount->device && !other->is_covered && mount_is_fresh(other, 0))
            return STORAGE_PRIVATE;
    return STORAGE_MEMORY;
}

Storage storage_of_device(OsMounts mounts, uint64_t device) {
    EACH (mount, mounts)
        if (mount->device == device)
            return storage_of_mount(mounts, mount);
    return mounts.count ? STORAGE_PERSISTENT : STORAGE_UNKNOWN; // a subvolume has its own number
}

bool is_unfit_to_walk(const OsMount *mount) {
    bool is_served = str_is_one_of(mount->type, "nfs nfs4 cifs smb3 smbfs afs ceph fuse") ||
                     (str_starts(mount->type, "fuse.") && !str_contains(mount->type, "overlay"));
    return is_served || is_kernels(mount);
}
