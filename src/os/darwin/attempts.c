#include <mach/mach.h>
#include <sys/sysctl.h>

#include "os/darwin_tables.h"
#include "os/posix/posix.h"

enum { NESTING_TIMEOUT_MS = 5000, NESTING_OUTPUT_LIMIT = 64 * 1024 };

// A buffer smaller than the process's block is filled with its end, so first ask for the size.
static int read_process(int64_t pid, Buf *arguments, Buf *variables) {
    int name[] = {CTL_KERN, KERN_PROCARGS2, (int)pid};
    size_t size = 0;
    char *block = NULL;
    int result = CHECKED(sysctl(name, COUNT(name), NULL, &size, NULL, 0));
    if (result == 0) {
        size += (size_t)getpagesize();
        result = CHECKED(sysctl(name, COUNT(name), block = mem_alloc(size), &size, NULL, 0));
    }
    if (result == -EINVAL && os_process_signal_zero(pid) == -ESRCH)
        return -ESRCH; // EINVAL also stands for another user's process, and for a zombie
    return result < 0 ? result : procargs_split(block, size, arguments, variables) ? 0 : -EPROTO;
}

int os_process_arguments(int64_t pid, Buf *arguments) {
    return read_process(pid, arguments, &(Buf){0});
}

int os_process_environment(int64_t pid, Buf *variables) {
    return read_process(pid, &(Buf){0}, variables);
}

int os_identity(OsIdentity *identity) {
    *identity = (OsIdentity){.is_root = geteuid() == 0, .outer_uid = geteuid()};
    return 0;
}

int os_capabilities(uint64_t *effective) {
    *effective = 0;
    return -ENOTSUP;
}

int os_no_new_privileges(bool *is_set) {
    *is_set = false;
    return -ENOTSUP;
}

// Inside Seatbelt it says "sandbox-exec: sandbox_apply: Operation not permitted".
int os_try_nested_sandbox(void) {
    OsSpawn spawn = {.argv = STRINGS("/usr/bin/sandbox-exec", "-p", "(version 1)(allow default)",
                                     "/usr/bin/true")};
    OsChild child;
    int result = os_run(&spawn, NESTING_TIMEOUT_MS, NESTING_OUTPUT_LIMIT, &child);
    if (result < 0)
        return result == -ENOENT ? -ENOTSUP : result;
    if (child.signal == 0 && child.exit_code == 0)
        return 0;
    return str_contains(buf_text(&child.err), "sandbox_apply: Operation not permitted") ? -EPERM
                                                                                        : -EIO;
}

// From servers/bootstrap.h, which the cross compiler's headers lack.
kern_return_t bootstrap_look_up(mach_port_t server, const char *name, mach_port_t *port);
enum { NOT_PRIVILEGED = 1100, UNKNOWN_SERVICE = 1102 };

int os_look_up_service(const char *name) {
    mach_port_t port = MACH_PORT_NULL;
    kern_return_t result = bootstrap_look_up(bootstrap_port, name, &port);
    if (result != KERN_SUCCESS)
        return result == NOT_PRIVILEGED ? -EPERM : result == UNKNOWN_SERVICE ? -ENOENT : -EIO;
    mach_port_deallocate(mach_task_self(), port);
    return 0;
}
