#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "os/posix/posix.h"

enum { PROC_FILE_LIMIT = 4 << 20 };

static int read_process_file(int64_t pid, const char *name, Buf *content) {
    return os_read_file(str_format("/proc/%lld/%s", (long long)pid, name), PROC_FILE_LIMIT,
                        content);
}

int os_process_arguments(int64_t pid, Buf *arguments) {
    return read_process_file(pid, "cmdline", arguments);
}

int os_process_environment(int64_t pid, Buf *variables) {
    return read_process_file(pid, "environ", variables);
}

static int64_t outer_uid(int64_t uid) {
    Buf map = {0};
    os_read_file("/proc/self/uid_map", PROC_FILE_LIMIT, &map);
    Strings numbers = str_fields(buf_text(&map), " \n");
    for (size_t i = 0; i + 2 < numbers.count; i += 3) {
        int64_t inner, outer, length;
        if (str_to_int(numbers.items[i], 0, uid, &inner) &&
            str_to_int(numbers.items[i + 1], 0, UINT32_MAX, &outer) &&
            str_to_int(numbers.items[i + 2], uid - inner + 1, UINT32_MAX, &length))
            return outer + uid - inner;
    }
    return -1;
}

int os_identity(OsIdentity *identity) {
    // geteuid can't report a failure, and a filter's refusal would read as "not root".
    uid_t real, effective, saved;
    if (getresuid(&real, &effective, &saved) < 0)
        return -errno;
    OsFileInfo space;
    os_stat("/proc/self/ns/user", &space);
    *identity = (OsIdentity){effective == 0, outer_uid(effective), space.inode};
    return 0;
}

int os_capabilities(uint64_t *effective) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {{0}};
    int result = (int)CHECKED(syscall(SYS_capget, &header, sets));
    *effective = (uint64_t)sets[1].effective << 32 | sets[0].effective;
    return result;
}

int os_no_new_privileges(bool *is_set) {
    int result = CHECKED(prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0));
    *is_set = result > 0;
    return result < 0 ? result : 0;
}

int os_try_nested_sandbox(void) {
    int status = 0;
    pid_t pid = fork();
    if (pid == 0)
        _exit(unshare(CLONE_NEWUSER) == 0 ? 0 : errno);
    if (pid < 0 || RETRIED(waitpid(pid, &status, 0)) < 0)
        return -EAGAIN;
    if (WIFSIGNALED(status))
        return WTERMSIG(status) == SIGSYS ? -EPERM : -EINTR;
    return -WEXITSTATUS(status);
}

int os_look_up_service(const char *name) {
    (void)name;
    return -ENOTSUP;
}
