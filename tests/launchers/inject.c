// Makes one system call of a command, or of any process under it, go wrong.
//
//   inject NTH ERRNO COMMAND...
//
// The NTH call fails with ERRNO, or with an ERRNO of 0 its process is killed. The last line on
// standard error is "inject: CALLS NUMBER": how many calls there were, and which was hit (or -1).
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAILED = 125 };

// The kernel never answers these with an errno and leaves them undone.
static bool cannot_fail(int call) {
    return call == SYS_brk || call == SYS_exit || call == SYS_exit_group ||
           call == SYS_rt_sigreturn || call == SYS_close || call == SYS_getpid ||
           call == SYS_geteuid || call == SYS_clock_gettime;
}

// The child shares our descriptors until it execs, which is how the listener reaches us.
static _Noreturn void start(char **command, volatile int *listener) {
    struct sock_filter notify = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    *listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                             &(struct sock_fprog){1, &notify});
    if (*listener > 0)
        execv(command[0], command);
    _exit(FAILED);
}

typedef struct {
    long nth, calls;
    int error, hit;
} Fault;

static void answer(int listener, Fault *fault) {
    struct seccomp_notif request = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) < 0)
        return;
    struct seccomp_notif_resp response = {.id = request.id,
                                          .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (fault->calls++ == fault->nth && !(fault->error && cannot_fail(request.data.nr))) {
        fault->hit = request.data.nr;
        response = (struct seccomp_notif_resp){.id = request.id, .error = -fault->error};
        if (!fault->error)
            kill((pid_t)request.pid, SIGKILL);
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

int main(int argc, char **argv) {
    volatile int *listener =
        mmap(NULL, sizeof *listener, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (argc < 4 || listener == MAP_FAILED)
        return FAILED;
    Fault fault = {strtol(argv[1], NULL, 10), 0, (int)strtol(argv[2], NULL, 10), -1};
    pid_t child = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
    if (child == 0)
        start(argv + 3, listener);
    while (child > 0 && *listener == 0)
        sched_yield();
    // Newer kernels can switch straight between us and the caller, which is several times faster.
    ioctl(*listener, SECCOMP_IOW(4, uint64_t), 1UL);
    struct pollfd waits[] = {{*listener, POLLIN, 0},
                             {(int)syscall(SYS_pidfd_open, child, 0), POLLIN, 0}};
    int status = FAILED << 8;
    // Until the last process is gone, so that one which is left running shows as a hang.
    while (*listener > 0 && poll(waits, 2, -1) > 0 && !(waits[0].revents & POLLHUP)) {
        if (waits[0].revents & POLLIN)
            answer(*listener, &fault);
        if (waits[1].revents && waitpid(child, &status, 0) == child)
            waits[1].fd = -1;
    }
    waitpid(child, &status, 0);
    fprintf(stderr, "\ninject: %ld %d\n", fault.calls, fault.hit);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
