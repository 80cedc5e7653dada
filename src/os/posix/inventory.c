#include "os/inventory.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/utsname.h>

#include "os/posix/posix.h"

int os_try_read(const char *path) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    return os_open(path, OS_READ, &fd);
}

static int type_of(int folder, const char *name, int listed) {
    struct stat status;
    if (listed != DT_UNKNOWN || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return listed;
    return S_ISSOCK(status.st_mode) ? DT_SOCK : S_ISDIR(status.st_mode) ? DT_DIR : DT_REG;
}

void unix_sort_entry(int folder, const char *name, int listed, Strings *sockets, Strings *folders) {
    int type = type_of(folder, name, listed);
    if (type == DT_SOCK)
        LIST_ADD(*sockets, str_copy(name));
    else if (type == DT_DIR && !str_eq(name, ".") && !str_eq(name, ".."))
        LIST_ADD(*folders, str_copy(name));
}

// The kernel's table shows each NUL in an abstract name as '@'.
static int connect_with_nuls(OsSocket opened, const char *name) {
    struct sockaddr_un native = {.sun_family = AF_UNIX};
    size_t length = strnlen(name, sizeof native.sun_path - 1);
    for (size_t i = 0; i < length; i++)
        native.sun_path[i + 1] = (char)(name[i] == '@' ? '\0' : name[i]);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
    return CHECKED(connect((int)opened, (const struct sockaddr *)&native, size));
}

static int connect_as(int type, OsAddress address) {
    AUTO_CLOSE OsFd opened = OS_NO_FD;
    int result = unix_keep_fd(CHECKED(socket(AF_UNIX, type, 0)), &opened);
    if (result == 0)
        result = unix_set_nonblocking(opened);
    if (result == 0)
        result = os_connect(opened, address);
    if (result == -ECONNREFUSED && address.family == OS_ABSTRACT && strchr(address.name, '@'))
        result = connect_with_nuls(opened, address.name);
    return result == -EAGAIN || result == -EINPROGRESS ? 0 : result;
}

int os_connect_only(OsAddress address) {
    static const int types[] = {SOCK_STREAM, SOCK_DGRAM, SOCK_SEQPACKET};
    // Each type has its own abstract names.
    int wrong_type = address.family == OS_ABSTRACT ? -ECONNREFUSED : -EPROTOTYPE;
    int result = wrong_type;
    for (size_t i = 0; result == wrong_type && i < COUNT(types); i++)
        result = connect_as(types[i], address);
    return result;
}

int os_send_empty(OsSocket socket) { return (int)RETRIED(send((int)socket, "", 0, 0)); }

int os_user(OsUser *user) {
    *user = (OsUser){getuid(), geteuid(), getgid(), getegid(), {0}};
    if (user->euid == (uid_t)-1) // a filter's refusal
        return -EPERM;
    int count = getgroups(0, NULL);
    gid_t *groups = NEW_ARRAY(gid_t, count > 0 ? (size_t)count : 1);
    count = count > 0 ? getgroups(count, groups) : 0;
    for (int i = 0; i < count; i++)
        LIST_ADD(user->groups, groups[i]);
    return 0;
}

const char *os_host_name(void) {
    struct utsname names;
    return uname(&names) == 0 ? str_copy(names.nodename) : "";
}

const char *os_kernel_version(void) {
    struct utsname names;
    return uname(&names) == 0 ? str_copy(names.version) : "";
}
