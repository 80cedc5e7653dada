// A minimal Landlock sandbox: the system can be read, and only the current folder written.
//
//   landlock [-n] [-s] [-u] [-r DIR]... [-w DIR]... COMMAND...
//
// -n refuses TCP, -s scopes signals and abstract sockets, -u refuses pathname sockets.
// `landlock -V` prints the kernel's ABI version.
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Spelled out here, since Debian's kernel headers are older than these rights.
enum { READ_RIGHTS = 1 | 4 | 8, FILE_RIGHTS = (1 << 13) - 1, UNIX_SOCKET_RIGHT = 1 << 16 };
enum { TCP_RIGHTS = 3, SCOPES = 3, RULE_PATH_BENEATH = 1, CREATE_VERSION = 1, MOST_FOLDERS = 32 };

typedef struct {
    uint64_t files, network, scopes;
} Ruleset;

typedef struct {
    const char *path;
    uint64_t rights;
} Grant;

static void check(long result, const char *what) {
    if (result < 0) {
        perror(what);
        exit(125);
    }
}

static void grant(long ruleset, Grant folder) {
    struct __attribute__((packed)) {
        uint64_t rights;
        int32_t fd;
    } rule = {folder.rights, open(folder.path, O_PATH | O_CLOEXEC)};
    if (rule.fd >= 0)
        check(syscall(SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &rule, 0), folder.path);
}

int main(int argc, char **argv) {
    Ruleset handled = {FILE_RIGHTS, 0, 0};
    Grant folders[MOST_FOLDERS] = {{"/usr", READ_RIGHTS},
                                   {"/opt", READ_RIGHTS},
                                   {"/proc", READ_RIGHTS},
                                   {"/etc", READ_RIGHTS},
                                   {".", FILE_RIGHTS}};
    size_t count = 5;
    for (int option; count < MOST_FOLDERS && (option = getopt(argc, argv, "+Vnsur:w:")) != -1;) {
        if (option == 'V')
            return printf("%ld\n", syscall(SYS_landlock_create_ruleset, NULL, 0, CREATE_VERSION)) <
                   0;
        handled.network |= option == 'n' ? TCP_RIGHTS : 0;
        handled.scopes |= option == 's' ? SCOPES : 0;
        handled.files |= option == 'u' ? UNIX_SOCKET_RIGHT : 0;
        if (option == 'r' || option == 'w')
            folders[count++] = (Grant){optarg, option == 'r' ? READ_RIGHTS : FILE_RIGHTS};
    }
    long ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    check(ruleset, "landlock_create_ruleset");
    for (size_t i = 0; i < count; i++)
        grant(ruleset, folders[i]);
    check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs");
    check(syscall(SYS_landlock_restrict_self, ruleset, 0), "landlock_restrict_self");
    check(execvp(argv[optind], argv + optind), argv[optind]);
}
