#include "os/inventory.h"

#include <sys/mount.h>
#include <sys/sysctl.h>

#include "os/posix/posix.h"

// From libSystem. No header has it, but WebKit, Chromium and Firefox all depend on it.
int sandbox_check(pid_t pid, const char *operation, int filter, ...);

int os_mounts(OsMounts *mounts) {
    struct statfs *all;
    int count = getmntinfo(&all, MNT_NOWAIT); // which doesn't hang on a dead server
    for (int i = 0; i < count; i++) {
        const struct statfs *one = &all[i];
        LIST_ADD(*mounts, (OsMount){(uint64_t)one->f_fsid.val[0], "/", str_copy(one->f_mntonname),
                                    str_copy(one->f_mntfromname), str_copy(one->f_fstypename),
                                    one->f_flags & MNT_RDONLY, one->f_flags & MNT_NOSUID});
    }
    return count > 0 ? 0 : errno ? -errno : -EIO;
}

bool os_mount_predates_init(const OsMount *mount) {
    (void)mount;
    return false;
}

// There are no unnamed files, but Seatbelt, unlike Landlock, has its say in access().
int os_try_folder_write(const char *folder) {
    return access(folder, W_OK | X_OK) == 0 ? 1 : -errno;
}

// The kernel's tables are private, and libproc shows only the sockets of our own user or sandbox.
// A part would pass for the whole, so `scan` tries the ports and walks the folders instead.
int os_listeners(OsTransport transport, OsListeners *listeners) {
    (void)transport, (void)listeners;
    return -ENOTSUP;
}

int os_local_listeners(OsListeners *listeners) { return os_listeners(OS_STREAM, listeners); }

int64_t os_own_pid(void) { return getpid(); }

int os_process_ids(OsIds *pids) {
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_ALL};
    size_t size = 0;
    if (sysctl(name, COUNT(name), NULL, &size, NULL, 0) < 0)
        return -errno;
    size *= 2; // for those that start meanwhile
    struct kinfo_proc *all = mem_alloc(size);
    if (sysctl(name, COUNT(name), all, &size, NULL, 0) < 0)
        return -errno;
    for (size_t i = 0; i < size / sizeof *all; i++)
        if (all[i].kp_proc.p_pid > 0)
            LIST_ADD(*pids, all[i].kp_proc.p_pid);
    return 0;
}

int os_process(int64_t pid, OsProcess *process) {
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, (int)pid};
    struct kinfo_proc info;
    size_t size = sizeof info;
    *process = (OsProcess){0};
    if (sysctl(name, COUNT(name), &info, &size, NULL, 0) < 0)
        return -errno;
    if (size == 0) // which is how it says that there is none
        return -ESRCH;
    *process = (OsProcess){pid, info.kp_eproc.e_ppid, str_copy(info.kp_proc.p_comm)};
    Buf words = {0};
    os_process_arguments(pid, &words);
    for (size_t at = 0; at < words.length; at += strlen(words.bytes + at) + 1)
        LIST_ADD(process->arguments, words.bytes + at);
    return 0;
}

int os_process_namespaces(int64_t pid, OsNamespaces *spaces) {
    (void)pid, (void)spaces;
    return -ENOTSUP;
}

// With no operation, it says whether the process is in a sandbox at all.
OsConfinement os_confinement(void) {
    return (OsConfinement){.in_seatbelt = sandbox_check(getpid(), NULL, 0) == 1};
}
