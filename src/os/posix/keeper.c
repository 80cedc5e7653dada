#include "os/posix/keeper.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "os/posix/orphans.h"

enum { LONGEST_NAP_MS = 200 };

void keeper_prepare(void) {
    setsid(); // so that what kills our parent's whole group leaves us to do our work
    unix_adopt_orphans();
    unix_wakeup_fd();
}

// The program stays a zombie, so that its group's id can't pass to another process.
static bool has_ended(pid_t program) {
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid == 0)
            return false;
        if (info.si_pid == program)
            return true;
        waitpid(info.si_pid, NULL, WNOHANG); // an orphan
    }
}

static void await_end(pid_t program, OsFd lifeline) {
    while (!has_ended(program)) {
        OsWait waits[] = {{.socket = lifeline}, {.socket = unix_wakeup_fd()}};
        char bytes[64];
        os_wait(waits, COUNT(waits), LONGEST_NAP_MS);
        if (waits[1].is_ready)
            os_read(waits[1].socket, bytes, sizeof bytes);
        if (!waits[0].is_ready)
            continue;
        if (os_read(lifeline, bytes, sizeof bytes) <= 0)
            return;
        kill(-program, SIGTERM);
    }
}

// The list may come from the /proc of another namespace, so the system must agree that it is ours.
// One that has changed its user, as sudo does, can't be ended and mustn't be waited for.
static bool end_child(const char *id) {
    int64_t pid;
    siginfo_t info;
    return str_to_int(id, 1, INT32_MAX, &pid) &&
           waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           kill((pid_t)pid, SIGKILL) == 0 && RETRIED(waitpid((pid_t)pid, NULL, 0)) > 0;
}

// Each one that ends leaves its own children to us.
static void end_orphans(void) {
    for (bool has_ended_one = true; has_ended_one && waitpid(-1, NULL, WNOHANG) >= 0;) {
        Strings children = unix_children();
        has_ended_one = false;
        EACH (child, children)
            has_ended_one |= end_child(*child);
    }
}

static _Noreturn void end_as(int status) {
    if (WIFEXITED(status))
        _exit(WEXITSTATUS(status));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    _exit(128 + WTERMSIG(status));
}

void keeper_serve(pid_t program, OsFd lifeline) {
    await_end(program, lifeline);
    bool is_ending = kill(program, SIGKILL) == 0; // it may not have made its group yet
    kill(-program, SIGKILL);
    int status = SIGKILL;
    (void)RETRIED(waitpid(program, &status, is_ending ? 0 : WNOHANG));
    end_orphans();
    end_as(status);
}
