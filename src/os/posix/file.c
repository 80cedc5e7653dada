#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/path.h"
#include "os/failed_look.h"
#include "os/posix/posix.h"

int unix_keep_fd(int result, OsFd *fd) {
    *fd = result < 0 ? OS_NO_FD : result;
    return result < 0 ? result : 0;
}

int unix_set_nonblocking(OsFd fd) { return CHECKED(fcntl((int)fd, F_SETFL, O_NONBLOCK)); }

int unix_open_parent(const char *absolute_path, OsFd *parent) {
    int flags = unix_search_flags() | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    Strings names = str_fields(path_parent(absolute_path), "/");
    int result = unix_keep_fd(RETRIED(open("/", flags)), parent);
    for (size_t i = 0; result == 0 && i < names.count; i++) {
        AUTO_CLOSE OsFd above = *parent;
        result = unix_keep_fd(RETRIED(openat((int)above, names.items[i], flags)), parent);
    }
    return result;
}

int os_open(const char *path, unsigned flags, OsFd *fd) {
    int how = O_CLOEXEC | O_NOCTTY | (flags & OS_WAIT ? 0 : O_NONBLOCK);
    how |= flags & OS_APPEND ? O_WRONLY | O_APPEND : 0;
    how |= flags & OS_CREATE ? O_WRONLY | O_CREAT | O_EXCL : 0;
    mode_t mode = flags & OS_EXECUTABLE ? 0755 : flags & OS_SHARED ? 0644 : 0600;
    if (!(flags & OS_NO_LINKS))
        return unix_keep_fd(RETRIED(open(path, how, mode)), fd);
#ifdef O_NOFOLLOW_ANY // Seatbelt may refuse to open a folder on the way to a file that it allows
    return unix_keep_fd(RETRIED(open(path, how | O_NOFOLLOW_ANY, mode)), fd);
#else
    AUTO_CLOSE OsFd parent = OS_NO_FD;
    int result = unix_open_parent(path, &parent);
    if (result < 0)
        return result;
    return unix_keep_fd(RETRIED(openat((int)parent, path_name(path), how | O_NOFOLLOW, mode)), fd);
#endif
}

void os_close(OsFd *fd) {
    if (*fd != OS_NO_FD)
        close((int)*fd);
    *fd = OS_NO_FD;
}

OsFd os_standard_fd(int number) { return number; }

ptrdiff_t os_read(OsFd fd, void *bytes, size_t size) { return RETRIED(read((int)fd, bytes, size)); }

ptrdiff_t os_read_start(OsFd fd, void *bytes, size_t size) {
    return RETRIED(pread((int)fd, bytes, size, 0));
}

int os_write(OsFd fd, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t count = RETRIED(write((int)fd, (const char *)bytes + done, length - done));
        if (count == -EAGAIN) // Node hands its children non-blocking pipes
            count =
                os_wait(&(OsWait){.socket = fd, .for_writing = true}, 1, INT_MAX) < 0 ? -EIO : 0;
        if (count < 0)
            return (int)count;
        done += (size_t)count;
    }
    return 0;
}

int os_sync(OsFd fd) { return RETRIED(fsync((int)fd)); }

int os_lock(OsFd fd, bool wait) { return RETRIED(flock((int)fd, LOCK_EX | (wait ? 0 : LOCK_NB))); }

static OsFileKind kind_of(mode_t mode) {
    if (S_ISREG(mode))
        return OS_FILE;
    if (S_ISDIR(mode))
        return OS_FOLDER;
    if (S_ISLNK(mode))
        return OS_LINK;
    return S_ISSOCK(mode) ? OS_SOCKET : OS_SPECIAL;
}

#ifdef __APPLE__
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static int describe(int result, const struct stat *status, OsFileInfo *info) {
    *info = (OsFileInfo){0};
    if (result == 0)
        *info = (OsFileInfo){
            kind_of(status->st_mode),     (uint64_t)status->st_dev,    status->st_ino,
            (uint64_t)status->st_size,    status->st_uid == geteuid(), (uint64_t)status->st_rdev,
            nanoseconds(status->st_ctim), nanoseconds(status->st_mtim)};
    info->is_for_users =
        result == 0 &&
        (status->st_uid != 0 || (info->kind != OS_LINK && status->st_mode & (S_IWGRP | S_IWOTH)));
    return result;
}

int os_stat(const char *path, OsFileInfo *info) {
    struct stat status;
    return describe(os_note_look(path, RETRIED(stat(path, &status))), &status, info);
}

int os_stat_link(const char *path, OsFileInfo *info) {
    struct stat status;
    return describe(os_note_look(path, RETRIED(lstat(path, &status))), &status, info);
}

int os_stat_fd(OsFd fd, OsFileInfo *info) {
    struct stat status;
    return describe(RETRIED(fstat((int)fd, &status)), &status, info);
}

int os_real_path(const char *path, const char **real) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return os_note_look(path, -errno);
    *real = str_copy(resolved);
    return 0;
}

// Takes the descriptor over.
static int list_open_folder(int fd, Strings *names) {
    DIR *folder = fdopendir(fd);
    if (!folder) {
        int error = -errno;
        close(fd);
        return error;
    }
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        if (!str_eq(entry->d_name, ".") && !str_eq(entry->d_name, ".."))
            LIST_ADD(*names, str_copy(entry->d_name));
    int result = -errno;
    closedir(folder);
    return result;
}

int os_list_folder(const char *path, Strings *names) {
    int fd = RETRIED(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    return fd < 0 ? fd : list_open_folder(fd, names);
}

int os_make_folder(const char *path, bool is_private) {
    return RETRIED(mkdir(path, is_private ? 0700 : 0777));
}

int os_rename(const char *from, const char *to) { return RETRIED(rename(from, to)); }

int os_rename_new(const char *from, const char *to) {
    int result = RETRIED(link(from, to));
    if (result == 0)
        unlink(from);
    else if (result == -EPERM || result == -ENOTSUP) // a file system without hard links
        result = os_exists(to) ? -EEXIST : os_rename(from, to);
    return result;
}

static int remove_in(int folder, const char *name) {
    int result = RETRIED(unlinkat(folder, name, 0));
    if (result != -EISDIR && result != -EPERM) // Linux's and POSIX's answers for a folder
        return result;
    int as_folder = RETRIED(unlinkat(folder, name, AT_REMOVEDIR));
    return as_folder == -ENOTDIR ? result : as_folder;
}

int os_remove(const char *path, unsigned flags) {
    if (!(flags & OS_NO_LINKS))
        return remove_in(AT_FDCWD, path);
    AUTO_CLOSE OsFd parent = OS_NO_FD;
    int result = unix_open_parent(path, &parent);
    return result < 0 ? result : remove_in((int)parent, path_name(path));
}

static int open_to_empty(OsFd parent, const char *name, OsFd *folder) {
    int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int result = RETRIED(openat((int)parent, name, flags));
    if (result == -EACCES && unix_unlock_folder(parent, name) == 0)
        result = RETRIED(openat((int)parent, name, flags));
    if (result >= 0)
        fchmod(result, 0700);
    return unix_keep_fd(result, folder);
}

// Past this depth a folder is moved up to the top, so that no nesting can use up our descriptors.
enum { DEEPEST = 12 };

typedef struct {
    OsFd top;
    bool moved_some;
} Removal;

static int remove_all(OsFd parent, const char *name, Removal *removal, int depth);

static int empty_folder(OsFd folder, Removal *removal, int depth) {
    Strings names = {0};
    int again = RETRIED(openat((int)folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    int result = again < 0 ? again : list_open_folder(again, &names);
    EACH (name, names) {
        int removed = remove_all(folder, *name, removal, depth + 1);
        result = result < 0 ? result : removed;
    }
    return result;
}

static int remove_all(OsFd parent, const char *name, Removal *removal, int depth) {
    int result = remove_in((int)parent, name);
    if (result != -ENOTEMPTY && result != -EEXIST) // a mount point gives EBUSY, and so is left
        return result == -ENOENT ? 0 : result;
    AUTO_CLOSE OsFd folder = OS_NO_FD;
    result = open_to_empty(parent, name, &folder);
    if (result < 0)
        return result;
    if (depth > DEEPEST) {
        removal->moved_some = true;
        return RETRIED(renameat((int)parent, name, (int)removal->top, os_random_hex(16)));
    }
    if (depth == 0)
        removal->top = folder;
    do {
        removal->moved_some = removal->moved_some && depth > 0;
        result = empty_folder(folder, removal, depth);
    } while (depth == 0 && result == 0 && removal->moved_some);
    return result < 0 ? result : RETRIED(unlinkat((int)parent, name, AT_REMOVEDIR));
}

int os_remove_tree(const char *absolute_path) {
    AUTO_CLOSE OsFd parent = OS_NO_FD;
    int result = unix_open_parent(absolute_path, &parent);
    return result < 0 ? result : remove_all(parent, path_name(absolute_path), &(Removal){0}, 0);
}
