#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "os/posix/posix.h"

enum { SYSTEM_FILE_LIMIT = 16 << 20 };

static Strings lines_of(const char *path) {
    Buf content = {0};
    os_read_file(path, SYSTEM_FILE_LIMIT, &content);
    return str_fields(buf_text(&content), "\n");
}

const char *os_name(void) { return "linux"; }

const char *os_release(void) {
    const char *name = env_get(lines_of("/etc/os-release"), "PRETTY_NAME");
    return name ? str_replace(name, "\"", "") : "";
}

const char *os_machine_id(void) { return strings_join(lines_of("/etc/machine-id"), ""); }

int os_own_path(const char **path) {
    if (os_real_path("/proc/self/exe", path) == 0)
        return 0;
    const char *as_started =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    return as_started ? os_real_path(as_started, path) : -ENOENT;
}

// Static glibc's getpwuid would load the host's libraries.
const char *os_account_home(void) {
    enum { UID_FIELD = 2, HOME_FIELD = 5 };
    Strings accounts = lines_of("/etc/passwd");
    const char *uid = str_number(geteuid());
    EACH (account, accounts) {
        Strings fields = str_split(*account, ':');
        if (fields.count > HOME_FIELD && str_eq(fields.items[UID_FIELD], uid))
            return str_or(fields.items[HOME_FIELD], NULL);
    }
    return NULL;
}

Strings os_system_folders(void) { return STRINGS("/etc", "/usr/bin", "/usr/local/bin", "/opt"); }

Strings os_name_servers(void) {
    Strings lines = lines_of("/etc/resolv.conf"), servers = {0};
    EACH (line, lines) {
        Strings words = str_fields(*line, " \t\r");
        OsFamily family;
        if (words.count > 1 && str_eq(words.items[0], "nameserver") &&
            os_parse_ip(words.items[1], &family))
            strings_add_once(&servers, words.items[1]);
    }
    return servers;
}

int unix_search_flags(void) { return O_PATH; }

int unix_unlock_folder(OsFd parent, const char *name) {
    return CHECKED(fchmodat((int)parent, name, 0700, AT_SYMLINK_NOFOLLOW));
}

void unix_die_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }
