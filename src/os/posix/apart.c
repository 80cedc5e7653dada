#include "os/apart.h"

#include <signal.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "os/posix/posix.h"
#include "os/posix/signals.h"

enum { READ_STEP = 32 << 10, LONGEST_NAP_MS = 200 };

static _Noreturn void work_apart(const char *(*work)(void *), void *context, pid_t parent,
                                 OsFd answer) {
    unix_forget_wakeups();
    os_catch_interrupts();
    setsid(); // so that what kills our parent's whole group leaves us to clean up
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    const char *text = getppid() == parent ? work(context) : NULL;
    _exit(text && os_write(answer, text, strlen(text)) == 0 ? 0 : 1);
}

static int read_answer(pid_t copy, OsFd from, Buf *answer) {
    for (ptrdiff_t count = 1; count != 0;) {
        OsWait waits[] = {{.socket = from}, {.socket = unix_wakeup_fd()}};
        char drained[64];
        if (os_interrupted())
            kill(copy, SIGTERM);
        os_wait(waits, COUNT(waits), LONGEST_NAP_MS);
        if (waits[1].is_ready)
            os_read(waits[1].socket, drained, sizeof drained);
        if (!waits[0].is_ready)
            continue;
        if ((count = os_read(from, buf_reserve(answer, READ_STEP), READ_STEP)) < 0)
            return (int)count;
        buf_commit(answer, (size_t)count);
    }
    return 0;
}

int os_apart_start(const char *(*work)(void *), void *context, OsApart *apart) {
    OsFd ends[2];
    int result = unix_make_pipe(ends);
    if (result < 0)
        return result;
    pid_t parent = getpid(), copy = CHECKED(fork());
    if (copy == 0) {
        os_close(&ends[0]);
        work_apart(work, context, parent, ends[1]);
    }
    os_close(&ends[1]);
    if (copy < 0)
        os_close(&ends[0]);
    *apart = (OsApart){copy, ends[0]};
    return copy < 0 ? copy : 0;
}

int os_apart_finish(OsApart *apart, Buf *answer) {
    pid_t copy = (pid_t)apart->pid;
    int result = read_answer(copy, apart->answer, answer), status = 0;
    os_close(&apart->answer);
    return (RETRIED(waitpid(copy, &status, 0)) < 0 || status != 0) && result == 0 ? -EIO : result;
}
