#include "os/inventory.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <sys/mount.h>
#include <sys/sysctl.h>

#include "os/darwin_tables.h"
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

bool os_mount_predates_init(const OsMount *mount, int by_ms) {
    (void)mount;
    (void)by_ms;
    return false;
}

// There are no unnamed files, but Seatbelt, unlike Landlock, has its say in access().
int os_try_folder_write(const char *folder) {
    return access(folder, W_OK | X_OK) == 0 ? 1 : -errno;
}

// A table may grow between the question and the answer.
static int read_table(int *name, size_t name_length, Buf *table) {
    size_t size = 0;
    if (sysctl(name, (u_int)name_length, NULL, &size, NULL, 0) < 0)
        return -errno;
    size *= 2;
    if (sysctl(name, (u_int)name_length, buf_reserve(table, size), &size, NULL, 0) < 0)
        return -errno;
    buf_commit(table, size);
    return 0;
}

// As netstat does: libproc shows only the sockets of our own user or sandbox. The layout is not a
// promise, so a table that is strange or empty counts as none, and `scan` tries every port.
int os_listeners(OsTransport transport, OsListeners *listeners) {
    int name[CTL_MAXNAME];
    size_t length = COUNT(name);
    Buf table = {0};
    BoundSockets sockets = {0};
    if (sysctlnametomib(transport == OS_STREAM ? "net.inet.tcp.pcblist_n"
                                               : "net.inet.udp.pcblist_n",
                        name, &length) < 0 ||
        read_table(name, length, &table) < 0 ||
        !pcblist_read(table.bytes, table.length, &sockets) || sockets.count == 0)
        return -ENOTSUP;
    EACH (bound, sockets) {
        const char *text = inet_ntop(bound->is_ipv6 ? AF_INET6 : AF_INET, bound->address,
                                     mem_alloc(INET6_ADDRSTRLEN), INET6_ADDRSTRLEN);
        OsAddress address = {bound->is_ipv6 ? OS_IPV6 : OS_IPV4, text, bound->port};
        LIST_ADD(*listeners, (OsListener){address, transport});
    }
    return 0;
}

// Each local socket here has a path, and `scan` walks the folders.
int os_local_listeners(OsListeners *listeners) {
    (void)listeners;
    return -ENOTSUP;
}

int64_t os_own_pid(void) { return getpid(); }

int os_process_ids(OsIds *pids) {
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_ALL};
    Buf table = {0};
    int result = read_table(name, COUNT(name), &table);
    const struct kinfo_proc *all = (const void *)table.bytes;
    for (size_t i = 0; i < table.length / sizeof *all; i++)
        if (all[i].kp_proc.p_pid > 0)
            LIST_ADD(*pids, all[i].kp_proc.p_pid);
    return result;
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

int os_folder_sockets(const char *folder, Strings *sockets, Strings *folders) {
    DIR *listing = opendir(folder);
    if (!listing)
        return -errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing));)
        unix_sort_entry(dirfd(listing), entry->d_name, entry->d_type, sockets, folders);
    int result = -errno;
    closedir(listing);
    return result;
}
