// The mirror's namespaces and mounts.
#include "os/mirror.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/path.h"
#include "os/linux/mirror_network.h"
#include "os/linux/powers.h"
#include "os/posix/posix.h"

static bool has_user_namespace;

static int tell_kernel(const char *file, const char *text) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = unix_keep_fd(RETRIED(open(file, O_WRONLY | O_CLOEXEC)), &fd);
    return result < 0 ? result : os_write(fd, text, strlen(text));
}

static int enter_as_the_same_user(void) {
    const char *users = str_format("%u %u 1", geteuid(), geteuid());
    const char *groups = str_format("%u %u 1", getegid(), getegid());
    int result = CHECKED(unshare(CLONE_NEWUSER));
    has_user_namespace = result == 0;
    if (result == 0)
        result = tell_kernel("/proc/self/setgroups", "deny");
    if (result == 0)
        result = tell_kernel("/proc/self/uid_map", users);
    return result < 0 ? result : tell_kernel("/proc/self/gid_map", groups);
}

// A user namespace would take from root its rights over other users' files, and give a root that
// holds few capabilities all of them. So whoever holds any goes without one, or without a mirror.
int os_mirror_enter(bool own_network) {
    uint64_t held = 0;
    int result = os_capabilities(&held);
    if (result == 0 && held == 0 && geteuid() != 0)
        result = enter_as_the_same_user();
    if (result == 0)
        result = CHECKED(unshare(CLONE_NEWNS | (own_network ? CLONE_NEWNET : 0)));
    if (result == 0)
        result = CHECKED(mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL));
    if (result == 0 && own_network)
        result = linux_make_every_address_local();
    return result == 0 && has_user_namespace ? linux_put_powers_aside() : result;
}

static const char *through(OsFd fd) { return str_format("/proc/self/fd/%d", (int)fd); }

static int make_upper_folder(const char *path, const struct stat *real) {
    int result = os_make_folder(path, true);
    if (result == 0 && !has_user_namespace)
        result = CHECKED(chown(path, real->st_uid, real->st_gid));
    return result < 0 ? result : CHECKED(chmod(path, (real->st_mode & 07777) | S_IRWXU));
}

static unsigned long flags_to_keep(const struct statvfs *system) {
    return system->f_flag & (ST_NOEXEC | ST_NOSUID | ST_NODEV); // mount has the same bits
}

// The memory for the changes is mounted on the folder itself, and the overlay then hides it.
static int lay_overlay(const char *folder, OsFd beneath) {
    AUTO_CLOSE OsFd memory = OS_NO_FD;
    struct stat real;
    struct statvfs system;
    if (fstat((int)beneath, &real) < 0 || fstatvfs((int)beneath, &system) < 0 ||
        mount("sandgauge", folder, "tmpfs", 0, "mode=700") < 0)
        return -errno;
    int result = unix_keep_fd(RETRIED(open(folder, O_PATH | O_CLOEXEC)), &memory);
    if (result == 0)
        result = make_upper_folder(path_join(folder, "upper"), &real);
    if (result == 0)
        result = os_make_folder(path_join(folder, "work"), true);
    const char *options =
        str_format("lowerdir=%s,upperdir=%s/upper,workdir=%s/work%s", through(beneath),
                   through(memory), through(memory), has_user_namespace ? ",userxattr" : "");
    if (result == 0)
        result = CHECKED(mount("sandgauge", folder, "overlay", flags_to_keep(&system), options));
    if (result < 0 && umount2(folder, MNT_DETACH) < 0)
        _exit(1); // the folder looks empty now, which would pass for hidden
    return result;
}

// Powers that can't be put aside again would let us do what the user can't.
static int after_using_powers(int result) {
    if (linux_use_powers(false) < 0)
        _exit(1);
    return result;
}

int os_mirror_cover(const char *folder, OsFd *beneath) {
    int result = unix_keep_fd(RETRIED(open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC)), beneath);
    if (result == 0)
        result = linux_use_powers(true);
    return after_using_powers(result < 0 ? result : lay_overlay(folder, *beneath));
}

int os_mirror_make_read_only(const char *target) {
    struct statvfs system;
    int result = CHECKED(statvfs(target, &system));
    if (result == 0)
        result = linux_use_powers(true);
    if (result == 0)
        result = CHECKED(mount(NULL, target, NULL,
                               MS_REMOUNT | MS_BIND | MS_RDONLY | flags_to_keep(&system), NULL));
    return after_using_powers(result);
}

int os_mirror_go_to(const char *folder) { return CHECKED(chdir(folder)); }

int os_mirror_seal(const char *folder) { return CHECKED(chmod(folder, 0555)); }

int os_mirror_copy_rights(OsFd from, const char *to) {
    struct stat real;
    int result = CHECKED(fstat((int)from, &real));
    if (result == 0 && !has_user_namespace)
        result = CHECKED(chown(to, real.st_uid, real.st_gid));
    return result < 0 ? result : CHECKED(chmod(to, (real.st_mode & 0777) | S_IRUSR | S_IWUSR));
}

int os_mirror_hold(const char *path, OsFd *held) {
    return unix_keep_fd(RETRIED(open(path, O_PATH | O_CLOEXEC)), held);
}

int os_mirror_add_folder(const char *folder) {
    AUTO_CLOSE OsFd beneath = OS_NO_FD;
    int result = os_mirror_cover(path_parent(folder), &beneath);
    if (result == 0)
        result = os_make_folder(folder, false);
    return result < 0 ? result : os_mirror_seal(path_parent(folder));
}

int os_mirror_shelf(const char *folder, bool is_wanted) {
    int result = linux_use_powers(true);
    if (result == 0)
        result = CHECKED(is_wanted ? mount("sandgauge", folder, "tmpfs", 0, "mode=700")
                                   : umount2(folder, MNT_DETACH));
    return after_using_powers(result);
}

int os_mirror_show(OsFd beneath, const char *from, const char *to) {
    int result = linux_use_powers(true);
    if (result == 0)
        result = CHECKED(mount(beneath == OS_NO_FD ? from : path_join(through(beneath), from), to,
                               NULL, MS_BIND, NULL));
    return after_using_powers(result);
}

int os_mirror_listen(OsFamily family, OsTransport transport, int port, OsSocket *listener) {
    int result = linux_use_powers(true);
    return after_using_powers(
        result < 0 ? result : linux_listen_everywhere(family, transport, port, listener));
}
