#include <fcntl.h>
#include <mach-o/dyld.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/sysctl.h>

#include "os/posix/posix.h"

const char *os_name(void) { return "darwin"; }

const char *os_release(void) {
    char version[64] = "";
    size_t size = sizeof version - 1;
    return sysctlbyname("kern.osproductversion", version, &size, NULL, 0) == 0
               ? str_format("macOS %s", version)
               : "";
}

const char *os_machine_id(void) {
    unsigned char id[16];
    return gethostuuid(id, &(struct timespec){.tv_sec = 1}) == 0 ? str_hex(id, sizeof id) : "";
}

int os_own_path(const char **path) {
    uint32_t size = 0;
    _NSGetExecutablePath((char[1]){0}, &size); // fails, and says how much room it needs
    char *as_started = mem_alloc(size + 1);
    return _NSGetExecutablePath(as_started, &size) == 0 ? os_real_path(as_started, path) : -ENOENT;
}

const char *os_account_home(void) {
    const struct passwd *account = getpwuid(geteuid());
    return account ? str_or(str_copy(account->pw_dir), NULL) : NULL;
}

// /usr/bin is sealed even for root. These are where a write does last.
Strings os_system_folders(void) {
    return STRINGS("/private/etc", "/usr/local/bin", "/opt/homebrew/bin", "/Applications",
                   "/Library");
}

// Before macOS 13 there is no O_SEARCH, and its bit is ignored: the folder is opened for reading.
int unix_search_flags(void) { return O_SEARCH; }

int unix_unlock_folder(OsFd parent, const char *name) {
    return CHECKED(fchmodat((int)parent, name, 0700, AT_SYMLINK_NOFOLLOW));
}

// macOS has no signal for a parent's death.
void unix_die_with_parent(void) {}
