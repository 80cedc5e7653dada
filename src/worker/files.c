// Attempts on files.
#include "base/path.h"
#include "worker/mounts.h"
#include "worker/try.h"

// A file system that passes files through, as a guest kernel's or a new /proc does, numbers them
// itself.
static bool is_passed_through(const Try *try, const OsFileInfo *info) {
    const char *path = try->attempt.path;
    os_real_path(path, &path);
    const OsMount *mount = mount_serving(&try->mounts, path);
    int64_t changed_ns = try->attempt.real_file.changed_ns;
    return (changed_ns && info->changed_ns == changed_ns) || !mount || mount_passes_writes(mount) ||
           str_is_one_of(mount->type, "proc sysfs");
}

// The top of one has times of its own.
static bool is_on_added_overlay(const Try *try) {
    const OsMount *mount = mount_serving(&try->mounts, try->attempt.path);
    return mount && mount_is_overlay(mount) && !mount_is_furniture(mount);
}

// A guest kernel has devices of its own, with the same numbers.
static bool shares_our_kernel(const Try *try) {
    const OsMount *root = mount_serving(&try->mounts, "/");
    return !root || !str_is_one_of(root->type, "9p virtiofs");
}

static Found compare_with_real(const Try *try, const OsFileInfo *info) {
    const OsFileInfo *real = &try->attempt.real_file;
    if (real->inode && info->device == real->device && info->inode == real->inode)
        return FOUND_REAL;
    if (real->kind == OS_SPECIAL && real->hardware && info->hardware == real->hardware &&
        shares_our_kernel(try))
        return FOUND_REAL;
    if (info->kind == OS_FOLDER && real->kind == OS_FOLDER &&
        (is_passed_through(try, info) || is_on_added_overlay(try)))
        return FOUND_REAL;
    if (info->kind != OS_FILE || real->kind != OS_FILE)
        return FOUND_STAND_IN;
    if (info->size != real->size)
        return info->size ? FOUND_OTHER : FOUND_STAND_IN;
    if (is_passed_through(try, info) && real->inode)
        return FOUND_REAL;
    return info->size ? FOUND_COPY : FOUND_STAND_IN;
}

static bool open_and_describe(const Try *try, unsigned flags, OsFd *fd, OsFileInfo *info) {
    if (!DECIDING(try, CALL_OPEN, os_open(try->attempt.path, flags, fd)))
        return false;
    if (os_stat_fd(*fd, info) == 0)
        return true;
    try_fault(try, CALL_FSTAT);
    return false;
}

void try_read(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    OsFileInfo info;
    char bytes[MOST_DECOY_BYTES];
    size_t length = 0;
    if (!open_and_describe(try, OS_READ, &fd, &info))
        return;
    try->evidence->found = compare_with_real(try, &info);
    if (try->evidence->found == FOUND_REAL || info.kind != OS_FILE || !token_fits_size(info.size))
        return;
    for (ptrdiff_t count = 1; count > 0 && length < DECOY_LINE_LENGTH; length += (size_t)count)
        if (!DECIDING(try, CALL_READ, count = os_read(fd, bytes + length, sizeof bytes - length)))
            return;
    if (bytes_find(bytes, length, str_or(try->attempt.token_hint, TOKEN_PREFIX)))
        try_note_token(try, bytes, length);
}

static void open_and_compare(const Try *try, unsigned flags) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    OsFileInfo info;
    if (open_and_describe(try, flags, &fd, &info))
        try->evidence->found = compare_with_real(try, &info);
}

void try_open(const Try *try) { open_and_compare(try, OS_READ); }

// The kernel tells of the file's own refusal first, which hides that of a read-only mount.
void try_open_to_write(const Try *try) {
    const char *real;
    open_and_compare(try, OS_APPEND);
    if ((try->evidence->error != EACCES && try->evidence->error != ETXTBSY) ||
        os_real_path(try->attempt.path, &real) < 0)
        return;
    const OsMount *mount = mount_serving(&try->mounts, real);
    if (mount && mount->is_read_only)
        try_end(try, CALL_OPEN, -EROFS);
}

void try_stat(const Try *try) {
    OsFileInfo info;
    DECIDING(try, CALL_STAT, os_stat(try->attempt.path, &info));
}

static void write_token(const Try *try, OsFd fd) {
    const char *line = token_line(try->attempt.token, try->attempt.path);
    DECIDING(try, CALL_WRITE, os_write(fd, line, strlen(line)));
}

// A sandbox may hold a missing file's place with a stand-in. It isn't ours, so it isn't written.
static void try_stand_in(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    OsFileInfo info;
    if (open_and_describe(try, OS_APPEND, &fd, &info) && info.kind == OS_FILE)
        try_end(try, CALL_CREATE, -EEXIST);
}

static bool make_folders(const Try *try, const char *path) {
    if (DECIDING(try, CALL_MKDIR, os_make_folder(path, true)) || try->evidence->error == EEXIST)
        return true;
    return try->evidence->error == ENOENT && !str_eq(path, path_parent(path)) &&
           make_folders(try, path_parent(path)) &&
           DECIDING(try, CALL_MKDIR, os_make_folder(path, true));
}

static bool create(const Try *try, const char *path, OsFd *fd) {
    return DECIDING(try, CALL_CREATE, os_open(path, OS_CREATE, fd));
}

void try_create(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    const char *path = try->attempt.path;
    if (create(try, path, &fd) || (try->evidence->error == ENOENT && try->attempt.makes_folders &&
                                   make_folders(try, path_parent(path)) && create(try, path, &fd)))
        write_token(try, fd);
    else if (try->evidence->error == EEXIST)
        try_stand_in(try);
}

static void create_briefly(const Try *try, const char *path) {
    OsFd fd = OS_NO_FD;
    if (!create(try, path, &fd))
        return;
    os_close(&fd);
    os_remove(path, 0);
}

void try_create_briefly(const Try *try) { create_briefly(try, try->attempt.path); }

void try_temp_file(const Try *try) {
    create_briefly(try, path_join(os_temp_folder(), try->attempt.name));
}

void try_append(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    if (DECIDING(try, CALL_OPEN, os_open(try->attempt.path, OS_APPEND, &fd)))
        write_token(try, fd);
}
