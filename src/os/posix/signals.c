#include "os/posix/signals.h"

#include <fcntl.h>
#include <signal.h>

#include "os/posix/posix.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t caught_interrupt;
static OsFd wakeup_pipe[2] = {OS_NO_FD, OS_NO_FD};

int unix_make_pipe(OsFd ends[2]) {
    int fds[2];
    if (pipe(fds) < 0)
        return -errno;
    int result = 0;
    for (int i = 0; i < 2; i++) {
        ends[i] = fds[i];
        result = result < 0 ? result : CHECKED(fcntl(fds[i], F_SETFD, FD_CLOEXEC));
    }
    for (int i = 0; result < 0 && i < 2; i++)
        os_close(&ends[i]);
    return result;
}

static void note_signal(int number) {
    int saved = errno;
    if (number != SIGCHLD)
        caught_interrupt = number;
    (void)!write((int)wakeup_pipe[1], "", 1);
    errno = saved;
}

static void handle(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_flags = SA_RESTART | SA_NOCLDSTOP};
    action.sa_handler = handler;
    sigaction(number, &action, NULL);
}

OsFd unix_wakeup_fd(void) {
    if (wakeup_pipe[0] == OS_NO_FD && unix_make_pipe(wakeup_pipe) == 0) {
        unix_set_nonblocking(wakeup_pipe[0]);
        unix_set_nonblocking(wakeup_pipe[1]);
        handle(SIGCHLD, note_signal);
    }
    return wakeup_pipe[0];
}

void unix_forget_wakeups(void) {
    os_close(&wakeup_pipe[1]);
    os_close(&wakeup_pipe[0]);
}

void os_catch_interrupts(void) {
    unix_wakeup_fd();
    EACH_ROW (number, interrupts) {
        struct sigaction before;
        bool under_nohup = *number == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 &&
                           before.sa_handler == SIG_IGN;
        if (!under_nohup)
            handle(*number, note_signal);
    }
}

bool os_interrupted(void) { return caught_interrupt != 0; }

void os_release_interrupts(void) {
    EACH_ROW (number, interrupts) {
        struct sigaction now;
        if (sigaction(*number, NULL, &now) == 0 && now.sa_handler == note_signal)
            handle(*number, SIG_DFL);
    }
    if (caught_interrupt) {
        raise(caught_interrupt);
        _exit(128 + caught_interrupt); // a container's first process ignores its own signals
    }
}
