#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <time.h>

#include "os/linux/proc_text.h"
#include "os/posix/posix.h"

// One read gives all of such a file that fits.
static ptrdiff_t read_once(int64_t pid, const char *name, char *text, size_t size) {
    char path[48];
    snprintf(path, sizeof path, "/proc/%lld/%s", (long long)pid, name);
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_READ, &fd);
    return result < 0 ? result : os_read(fd, text, size);
}

static int read_stat(int64_t pid, OsProcess *process, int64_t *start) {
    char text[1024];
    ptrdiff_t length = read_once(pid, "stat", text, sizeof text);
    if (length < 0)
        return (int)length;
    return proc_parse_stat(text, (size_t)length, process, start) ? 0 : -ESRCH;
}

static int64_t clock_in_ms(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// struct statx, which older C libraries lack, as far as the time of birth.
typedef struct {
    uint32_t mask, unused[19];
    int64_t born_seconds;
    uint32_t born_nanoseconds, rest[41];
} Birth;

bool os_mount_predates_init(const OsMount *mount, int by_ms) {
    enum { WANT_BIRTH = 0x800, CLOCK_GRAIN_MS = 20 };
    Birth birth = {0};
    int64_t ticks = -1;
    if (read_stat(1, &(OsProcess){0}, &ticks) < 0 || ticks < 0 ||
        syscall(SYS_statx, AT_FDCWD, mount->target, 0, WANT_BIRTH, &birth) < 0 ||
        !(birth.mask & WANT_BIRTH))
        return false;
    int64_t boot = clock_in_ms(CLOCK_REALTIME) - clock_in_ms(CLOCK_BOOTTIME);
    return birth.born_seconds * 1000 + birth.born_nanoseconds / 1000000 + CLOCK_GRAIN_MS + by_ms <
           boot + ticks * 1000 / sysconf(_SC_CLK_TCK);
}

// Landlock is asked about an unnamed file, and not about access().
int os_try_folder_write(const char *folder) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int flags = O_TMPFILE | O_EXCL | O_WRONLY | O_CLOEXEC;
    int result = unix_keep_fd(RETRIED(open(folder, flags, 0600)), &fd);
    if (result != -EOPNOTSUPP && result != -EISDIR && result != -ENOSPC && result != -EDQUOT)
        return result;
    struct statfs system;
    if (statfs(folder, &system) == 0 &&
        (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC))
        return -EPERM; // not even root makes files there
    return access(folder, W_OK | X_OK) == 0 ? 1 : -errno;
}

// /proc may belong to another PID namespace than ours.
int64_t os_own_pid(void) {
    char number[24] = "";
    int64_t pid;
    bool is_known = readlink("/proc/self", number, sizeof number - 1) > 0;
    return is_known && str_to_int(number, 1, INT32_MAX, &pid) ? pid : getpid();
}

int os_process_ids(OsIds *pids) {
    Strings names = {0};
    int result = os_list_folder("/proc", &names);
    int64_t pid;
    EACH (name, names)
        if (str_to_int(*name, 1, INT32_MAX, &pid))
            LIST_ADD(*pids, pid);
    return result == 0 && pids->count == 0 ? -ENOENT : result; // an empty mount point
}

static Strings arguments_of(int64_t pid) {
    char start[1024];
    ptrdiff_t length = read_once(pid, "cmdline", start, sizeof start);
    Buf line = {0};
    if (length >= 0 && length < (ptrdiff_t)sizeof start)
        buf_add_n(&line, start, (size_t)length);
    else if (os_process_arguments(pid, &line) < 0)
        return (Strings){0};
    return proc_parse_arguments(buf_text(&line), line.length);
}

int os_process(int64_t pid, OsProcess *process) {
    *process = (OsProcess){0};
    int result = read_stat(pid, process, &(int64_t){0});
    if (result == 0)
        process->arguments = arguments_of(pid);
    return result;
}

int os_process_namespaces(int64_t pid, OsNamespaces *spaces) {
    static const char *const types[] = {"cgroup", "ipc",  "mnt",  "net",
                                        "pid",    "time", "user", "uts"};
    char text[48];
    snprintf(text, sizeof text, "/proc/%lld/ns", (long long)pid);
    AUTO_CLOSE OsFd folder = OS_NO_FD;
    int result = unix_keep_fd(CHECKED(open(text, O_PATH | O_DIRECTORY | O_CLOEXEC)), &folder);
    for (size_t i = 0; result == 0 && i < COUNT(types); i++) {
        ssize_t length = CHECKED(readlinkat((int)folder, types[i], text, sizeof text - 1));
        if (length < 0) {
            result = length == -ENOENT ? 0 : (int)length;
            continue;
        }
        text[length] = '\0';
        const char *number = strchr(text, '[');
        if (number)
            LIST_ADD(*spaces, (OsNamespace){types[i], strtoull(number + 1, NULL, 10)});
    }
    return result;
}

// struct linux_dirent64, which no C library declares.
typedef struct {
    uint64_t inode, next;
    uint16_t size;
    unsigned char type;
    char name[];
} Listed;

// Not by readdir: glibc's takes a lock for each name, and musl's asks for 2 KB at a time.
int os_folder_sockets(const char *folder, Strings *sockets, Strings *folders) {
    _Alignas(Listed) char entries[32 << 10];
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    long length = unix_keep_fd(CHECKED(open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)), &fd);
    if (length < 0)
        return (int)length;
    while ((length = CHECKED(syscall(SYS_getdents64, (int)fd, entries, sizeof entries))) > 0)
        for (const char *at = entries; at < entries + length;) {
            const Listed *entry = (const void *)at;
            if (entry->type != DT_REG)
                unix_sort_entry((int)fd, entry->name, entry->type, sockets, folders);
            at += entry->size;
        }
    return (int)length;
}
