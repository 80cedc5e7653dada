#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "os/linux/proc_text.h"
#include "os/posix/posix.h"

enum { UNKNOWN = 255, MOST_LAYERS = 16 };
// The same on every architecture, and missing from older headers.
enum { LANDLOCK_CREATE_RULESET = 444, LANDLOCK_RESTRICT_SELF = 446 };

// The answer, from 0 to 254, of a question that may cost its asker's life; or -1.
static int ask_in_child(int (*question)(void)) {
    int status = 0;
    pid_t pid = fork();
    if (pid == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        _exit(question() & UNKNOWN);
    }
    if (pid < 0 || RETRIED(waitpid(pid, &status, 0)) < 0 || !WIFEXITED(status))
        return -1;
    return WEXITSTATUS(status) == UNKNOWN ? -1 : WEXITSTATUS(status);
}

// Nothing reports Landlock, but a process can have only so many layers: count the room left.
static int count_landlock_layers(void) {
    uint64_t executing = 1;
    long ruleset = syscall(LANDLOCK_CREATE_RULESET, &executing, sizeof executing, 0);
    if (ruleset < 0)
        return errno == ENOSYS || errno == EOPNOTSUPP ? 0 : UNKNOWN;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    for (int added = 0; added < MOST_LAYERS; added++)
        if (syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0) < 0)
            return errno == E2BIG ? MOST_LAYERS - added : UNKNOWN;
    return 0;
}

static int ask_seccomp_mode(void) { return prctl(PR_GET_SECCOMP, 0, 0, 0, 0); }

static int ask_no_new_privileges(void) {
    bool is_set;
    return os_no_new_privileges(&is_set) < 0 ? UNKNOWN : is_set;
}

static int status_or(const Buf *status, const char *key, int (*question)(void)) {
    int64_t number = proc_parse_status(buf_text(status), status->length, key);
    return number >= 0 ? (int)number : ask_in_child(question);
}

OsConfinement os_confinement(void) {
    Buf text = {0};
    proc_read("/proc/self/status", &text);
    int seccomp_mode = status_or(&text, "Seccomp", ask_seccomp_mode);
    OsConfinement found = {
        .seccomp_mode = seccomp_mode > 0 ? seccomp_mode : 0,
        .no_new_privileges = status_or(&text, "NoNewPrivs", ask_no_new_privileges) > 0,
        .landlock_layers = ask_in_child(count_landlock_layers),
    };
    if (proc_read("/proc/self/uid_map", &text) == 0)
        found.in_user_namespace = proc_parse_is_mapped(buf_text(&text), text.length);
    if (proc_read("/proc/self/attr/apparmor/current", &text) == 0 ||
        proc_read("/proc/self/attr/current", &text) == 0)
        found.security_label = str_or(str_trim(buf_text(&text)), NULL);
    return found;
}
