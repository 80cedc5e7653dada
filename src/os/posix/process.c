#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "base/path.h"
#include "os/posix/keeper.h"
#include "os/posix/signals.h"

enum { READ_STEP = 16 * 1024, READS_AT_END = 128, LONGEST_NAP_MS = 200, KEEPER_MS = 5000 };
enum { LIFELINE }; // a child's handle: our end of the pipe to its keeper

// A child that is being started. It becomes `program`, or else does `work`.
typedef struct {
    const OsSpawn *spawn;
    const char *program;
    int (*work)(void *);
    void *context;
    OsFd streams[3][2], lifeline[2];
    OsFd report[2]; // it ends once the child is under way, or else carries the error
    pid_t parent;   // the process that forks
} Birth;

static bool is_program(const char *path) { return access(path, X_OK) == 0 && !os_is_folder(path); }

static const char *made_absolute(const char *path) {
    const char *here;
    return path_is_absolute(path) || os_real_path(".", &here) < 0 ? path : path_join(here, path);
}

const char *os_find_program(const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? made_absolute(name) : NULL;
    Strings folders = str_fields(str_or(os_env("PATH"), "/usr/local/bin:/usr/bin:/bin"), ":");
    EACH (folder, folders)
        if (is_program(path_join(*folder, name)))
            return made_absolute(path_join(*folder, name));
    return NULL;
}

int os_unused_number(int least) {
    while (fcntl(least, F_GETFD) == 0) // ours all close on exec
        least++;
    return least;
}

static char **null_terminated(Strings list) {
    char **array = NEW_ARRAY(char *, list.count + 1);
    return list.count ? memcpy(array, list.items, list.count * sizeof *array) : array;
}

static bool is_wanted_number(const OsSpawn *spawn, int number) {
    EACH (inherited, spawn->inherited)
        if (inherited->number == number)
            return true;
    return false;
}

// A copy that handing down the inherited descriptors won't overwrite.
static int out_of_the_way(const OsSpawn *spawn, int fd) {
    while (fd >= 0 && is_wanted_number(spawn, fd))
        fd = fcntl(fd, F_DUPFD_CLOEXEC, fd + 1);
    return fd;
}

static bool hand_down(const OsSpawn *spawn, OsFd pipes[3][2]) {
    for (int stream = 0; stream < 3; stream++)
        if (dup2((int)pipes[stream][stream > 0], stream) < 0)
            return false;
    EACH (inherited, spawn->inherited)
        inherited->fd = out_of_the_way(spawn, (int)inherited->fd);
    EACH (inherited, spawn->inherited)
        if ((inherited->number == OS_CONTROLLING_TERMINAL
                 ? ioctl((int)inherited->fd, TIOCSCTTY, 0)
                 : dup2((int)inherited->fd, inherited->number)) < 0) {
            // There was no room for the copy, or the number is over the limit.
            errno = errno == EBADF ? EMFILE : errno;
            return false;
        }
    return true;
}

// In the child, which may never call exec. The keeper has its own use for one end of the lifeline.
static void close_pipes(Birth *birth) {
    EACH_ROW (ends, birth->streams) {
        os_close(&(*ends)[0]);
        os_close(&(*ends)[1]);
    }
    os_close(&birth->lifeline[1]);
    os_close(&birth->report[0]);
    os_close(&birth->report[1]);
}

static _Noreturn void report_failure(int report) {
    int error = errno;
    (void)!write(report, &error, sizeof error);
    _exit(127);
}

// It may have died before we could ask for that. One in another PID namespace has the number 0.
static void die_with(pid_t parent) {
    unix_die_with_parent();
    if (getppid() != parent && getppid() != 0)
        _exit(1);
}

static _Noreturn void become_program(Birth *birth) {
    const OsSpawn *spawn = birth->spawn;
    int report = out_of_the_way(spawn, (int)birth->report[1]);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    if (!spawn->outlives_us)
        die_with(birth->parent);
    if (spawn->title)
        spawn->argv.items[0] = spawn->title;
    // A session of its own also keeps it from the user's terminal.
    if (setsid() >= 0 && hand_down(spawn, birth->streams) &&
        (!spawn->folder || chdir(spawn->folder) == 0))
        execve(birth->program, null_terminated(spawn->argv), null_terminated(spawn->env));
    report_failure(report);
}

static _Noreturn void become_keeper(Birth *birth) {
    unix_forget_wakeups();
    keeper_prepare();
    birth->parent = getpid();
    pid_t program = fork();
    if (program == 0)
        become_program(birth);
    if (program < 0)
        report_failure((int)birth->report[1]);
    close_pipes(birth);
    keeper_serve(program, birth->lifeline[0]);
}

static _Noreturn void become_copy(Birth *birth) {
    unix_forget_wakeups();
    die_with(birth->parent);
    if (setsid() < 0 || !hand_down(birth->spawn, birth->streams))
        report_failure((int)birth->report[1]);
    close_pipes(birth);
    _exit(birth->work(birth->context));
}

static int start(Birth *birth, void (*become)(Birth *), OsChild *child) {
    int result = unix_make_pipe(birth->report), error = 0;
    if (result < 0)
        return result;
    birth->parent = getpid();
    pid_t pid = CHECKED(fork());
    if (pid == 0)
        become(birth);
    os_close(&birth->report[1]);
    if (pid > 0 && os_read(birth->report[0], &error, sizeof error) > 0)
        (void)RETRIED(waitpid(pid, NULL, 0));
    os_close(&birth->report[0]);
    child->pid = pid > 0 && !error ? pid : 0;
    return pid < 0 ? pid : -error;
}

static int make_pipes(Birth *birth) {
    EACH_ROW (ends, birth->streams)
        (*ends)[0] = (*ends)[1] = OS_NO_FD;
    birth->lifeline[0] = birth->lifeline[1] = OS_NO_FD;
    int result = birth->spawn->has_keeper ? unix_make_pipe(birth->lifeline) : 0;
    for (int stream = 0; result == 0 && stream < 3; stream++)
        result = unix_make_pipe(birth->streams[stream]);
    for (int stream = 1; result == 0 && stream < 3; stream++)
        result = unix_set_nonblocking(birth->streams[stream][0]);
    return result;
}

static int start_with_pipes(Birth *birth, void (*become)(Birth *), OsChild *child) {
    *child = (OsChild){0};
    unix_wakeup_fd();
    int result = make_pipes(birth);
    if (result == 0)
        result = birth->program || birth->work ? start(birth, become, child) : -ENOENT;
    for (int stream = 0; stream < 3; stream++) {
        os_close(&birth->streams[stream][stream > 0]);
        child->pipes[stream] = birth->streams[stream][stream == 0];
        if (result < 0 || (stream == 0 && !birth->spawn->hold_input))
            os_close(&child->pipes[stream]);
    }
    os_close(&birth->lifeline[0]);
    child->handles[LIFELINE] = birth->lifeline[1];
    if (result < 0)
        os_close(&child->handles[LIFELINE]);
    return result;
}

int os_spawn(const OsSpawn *spawn, OsChild *child) {
    const char *name = spawn->argv.items[0];
    Birth birth = {.spawn = spawn, .program = strchr(name, '/') ? name : os_find_program(name)};
    return start_with_pipes(&birth, spawn->has_keeper ? become_keeper : become_program, child);
}

int os_fork(int (*work)(void *), void *context, OsChild *child) {
    Birth birth = {.spawn = &(OsSpawn){.folder = NULL}, .work = work, .context = context};
    return start_with_pipes(&birth, become_copy, child);
}

static bool read_some(OsFd *pipe, Buf *text) {
    char bytes[READ_STEP];
    ptrdiff_t count = *pipe == OS_NO_FD ? 0 : os_read(*pipe, bytes, sizeof bytes);
    if (count > 0)
        buf_add_n(text, bytes, (size_t)count);
    else if (count != -EAGAIN)
        os_close(pipe);
    return count > 0;
}

// The child stays a zombie until os_end, so that its group's id can't pass to another process.
static void notice_end(OsChild *child) {
    siginfo_t info = {0};
    if (child->has_ended ||
        waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid == 0)
        return;
    child->has_ended = true;
    *(info.si_code == CLD_EXITED ? &child->exit_code : &child->signal) = info.si_status;
}

static void update(OsChild *child) {
    notice_end(child);
    // Something that it left running may hold the pipes open for ever, so don't wait for their end.
    for (int reads = child->has_ended ? READS_AT_END : 1; reads > 0; reads--)
        if (read_some(&child->pipes[1], &child->out) + read_some(&child->pipes[2], &child->err) ==
            0)
            break;
}

int os_pump(OsChild *const *children, size_t count, OsSocket socket, int timeout_ms) {
    OsWait waits[2 + 2 * count];
    waits[0] = (OsWait){.socket = socket};
    waits[1] = (OsWait){.socket = unix_wakeup_fd()};
    for (size_t i = 0; i < 2 * count; i++)
        waits[2 + i] = (OsWait){.socket = children[i / 2]->pipes[1 + i % 2]};
    // SIGCHLD may have come to us blocked, so look again now and then.
    int ready =
        os_wait(waits, 2 + 2 * count, timeout_ms < LONGEST_NAP_MS ? timeout_ms : LONGEST_NAP_MS);
    char drained[64];
    if (waits[1].is_ready)
        os_read(waits[1].socket, drained, sizeof drained);
    for (size_t i = 0; i < count; i++)
        update(children[i]);
    return ready < 0 ? ready : waits[0].is_ready;
}

static void await_end(OsChild *child, int timeout_ms) {
    for (int64_t deadline = os_clock_ms() + timeout_ms;
         !child->has_ended && os_time_left(deadline) > 0; notice_end(child))
        os_sleep(2);
}

void os_end(OsChild *child, int grace_ms) {
    if (child->pid <= 0)
        return;
    pid_t pid = (pid_t)child->pid;
    OsFd *lifeline = &child->handles[LIFELINE];
    bool has_keeper = *lifeline != OS_NO_FD;
    if (!child->has_ended && grace_ms > 0) {
        (void)(has_keeper ? os_write(*lifeline, "", 1) : kill(-pid, SIGTERM));
        await_end(child, grace_ms);
    }
    os_close(lifeline);
    if (has_keeper)
        await_end(child, KEEPER_MS);
    // A runner that has changed its user, as sudo does, can't be ended and mustn't be waited for.
    bool is_ending = kill(-pid, SIGKILL) == 0;
    (void)RETRIED(waitpid(pid, NULL, is_ending ? 0 : WNOHANG));
    for (int stream = 0; stream < 3; stream++)
        os_close(&child->pipes[stream]);
    child->pid = 0;
}

void *os_shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

int64_t os_start_copy(void (*work)(void *), void *context) {
    pid_t parent = getpid(), pid = fork();
    if (pid > 0)
        return pid;
    if (pid == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        die_with(parent);
    }
    work(context);
    if (pid == 0)
        _exit(0);
    return 0;
}

static OsEnding ending_of(int status) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS)
        return OS_REFUSED_CALL;
    return status == 0 ? OS_RETURNED : OS_CRASHED;
}

OsEnding os_await_copy(int64_t copy, int timeout_ms) {
    enum { SHORTEST_NAP_NS = 100000, LONGEST_NAP_NS = 10000000 };
    int64_t deadline = os_clock_ms() + timeout_ms;
    int status = 0;
    for (long nap = SHORTEST_NAP_NS; copy > 0 && waitpid((pid_t)copy, &status, WNOHANG) == 0;) {
        if (os_time_left(deadline) == 0) {
            kill((pid_t)copy, SIGKILL); // and no waiting: it may be stuck in a dead file system
            break;
        }
        nanosleep(&(struct timespec){0, nap}, NULL);
        nap += nap < LONGEST_NAP_NS ? nap / 16 : 0;
    }
    return ending_of(status);
}

OsEnding os_isolate(void (*work)(void *), void *context) {
    pid_t pid = (pid_t)os_start_copy(work, context);
    int status = 0;
    if (pid > 0 && RETRIED(waitpid(pid, &status, 0)) < 0) {
        // It must not go on writing to the memory that we share.
        if (errno != ECHILD && kill(pid, SIGKILL) == 0)
            (void)RETRIED(waitpid(pid, NULL, 0));
        return OS_CRASHED;
    }
    return ending_of(status);
}
