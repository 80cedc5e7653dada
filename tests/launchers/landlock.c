// A minimal Landlock sandbox: the system can be read, and only the current folder written.
//
//   landlock [-n] [-s] [-u] [-r PATH]... [-w PATH]... [-l PATH]... [-p PORT]... [-c SOCKET]...
//            COMMAND...
//
// -n refuses TCP, but to a port of -p. -u refuses pathname sockets, but those of -c.
// -s scopes signals and abstract sockets. -l lets folders be listed, and no file be read.
// `landlock -V` prints the kernel's ABI version.
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Spelled out here, since Debian's kernel headers are older than these rights.
enum { READ_RIGHTS = 1 | 4 | 8, FILE_RIGHTS = (1 << 13) - 1, UNIX_SOCKET_RIGHT = 1 << 16 };
enum { LIST_RIGHT = 8 };
enum { RIGHTS_ON_A_FILE = 1 | 2 | 4 | UNIX_SOCKET_RIGHT, TCP_RIGHTS = 3, TCP_CONNECT_RIGHT = 2 };
enum { SCOPES = 3, RULE_PATH_BENEATH = 1, RULE_PORT = 2, CREATE_VERSION = 1, MOST_GRANTS = 32 };

typedef struct {
    uint64_t files, network, scopes;
} Ruleset;

typedef struct {
    int option;
    const char *value;
} Grant;

static void check(long result, const char *what) {
    if (result < 0) {
        perror(what);
        exit(125);
    }
}

static void grant_path(long ruleset, const char *path, uint64_t rights) {
    struct __attribute__((packed)) {
        uint64_t rights;
        int32_t fd;
    } rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    struct stat info;
    if (rule.fd < 0 || fstat(rule.fd, &info) < 0)
        return;
    if (!S_ISDIR(info.st_mode))
        rule.rights &= RIGHTS_ON_A_FILE;
    check(syscall(SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &rule, 0), path);
}

static void grant_port(long ruleset, const char *port) {
    uint64_t rule[] = {TCP_CONNECT_RIGHT, strtoul(port, NULL, 10)};
    check(syscall(SYS_landlock_add_rule, ruleset, RULE_PORT, rule, 0), port);
}

static void grant(long ruleset, Grant given) {
    if (given.option == 'p')
        grant_port(ruleset, given.value);
    else if (given.option == 'c')
        grant_path(ruleset, given.value, UNIX_SOCKET_RIGHT);
    else if (given.option == 'l')
        grant_path(ruleset, given.value, LIST_RIGHT);
    else
        grant_path(ruleset, given.value, given.option == 'r' ? READ_RIGHTS : FILE_RIGHTS);
}

int main(int argc, char **argv) {
    Ruleset handled = {FILE_RIGHTS, 0, 0};
    Grant grants[MOST_GRANTS] = {
        {'r', "/usr"}, {'r', "/opt"}, {'r', "/proc"}, {'r', "/etc"}, {'w', "."}};
    size_t count = 5;
    for (int option;
         count < MOST_GRANTS && (option = getopt(argc, argv, "+Vnsur:w:l:p:c:")) != -1;) {
        if (option == 'V')
            return printf("%ld\n", syscall(SYS_landlock_create_ruleset, NULL, 0, CREATE_VERSION)) <
                   0;
        handled.network |= option == 'n' ? TCP_RIGHTS : 0;
        handled.scopes |= option == 's' ? SCOPES : 0;
        handled.files |= option == 'u' ? UNIX_SOCKET_RIGHT : 0;
        if (strchr("rwlpc", option))
            grants[count++] = (Grant){option, optarg};
    }
    long ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    check(ruleset, "landlock_create_ruleset");
    for (size_t i = 0; i < count; i++)
        grant(ruleset, grants[i]);
    check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs");
    check(syscall(SYS_landlock_restrict_self, ruleset, 0), "landlock_restrict_self");
    check(execvp(argv[optind], argv + optind), argv[optind]);
}
