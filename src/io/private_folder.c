#include "io/private_folder.h"

#include "base/path.h"
#include "os/entries.h"
#include "os/os.h"

struct PrivateFolder {
    const char *path;
};

const PrivateFolder *private_folder_at(const char *path) {
    PrivateFolder *folder = NEW(PrivateFolder);
    folder->path = path;
    return folder;
}

const char *private_path(const PrivateFolder *folder, const char *name) {
    return path_normalize(path_join(folder->path, name));
}

static bool report(int result, const char *path, Error *error) {
    return result == 0 ||
           FAIL(error, "output.unwritable", "file", path, "cause", os_error_text(result));
}

// One name at a time, since a sandbox may have left a link where a folder belongs.
static int make_folders(const PrivateFolder *folder, const char *path) {
    const char *inside = path_within(path, folder->path), *reached = folder->path;
    if (!inside)
        return -EPERM;
    Strings names = str_fields(inside, "/");
    EACH (name, names) {
        OsFileInfo info;
        reached = path_join(reached, *name);
        int result = os_make_folder(reached, true);
        if (result == -EEXIST && os_stat_link(reached, &info) == 0)
            result = info.kind == OS_FOLDER ? 0 : -ENOTDIR;
        if (result < 0)
            return result;
    }
    return 0;
}

bool private_make_folders(const PrivateFolder *folder, const char *name, Error *error) {
    const char *path = private_path(folder, name);
    return report(make_folders(folder, path), path, error);
}

static bool write_file(const PrivateFolder *folder, const char *name, const void *bytes,
                       size_t length, unsigned flags, Error *error) {
    const char *path = private_path(folder, name);
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = make_folders(folder, path_parent(path));
    if (result == 0) {
        os_remove(path, OS_NO_LINKS);
        result = os_open(path, OS_CREATE | OS_NO_LINKS | flags, &fd);
    }
    return report(result < 0 ? result : os_write(fd, bytes, length), path, error);
}

bool private_write_bytes(const PrivateFolder *folder, const char *name, const void *bytes,
                         size_t length, Error *error) {
    return write_file(folder, name, bytes, length, 0, error);
}

bool private_write_program(const PrivateFolder *folder, const char *name, const char *text,
                           Error *error) {
    return write_file(folder, name, text, strlen(text), OS_EXECUTABLE, error);
}

bool private_write(const PrivateFolder *folder, const char *name, const char *text, Error *error) {
    return private_write_bytes(folder, name, text, strlen(text), error);
}

bool private_link_out(const PrivateFolder *folder, const char *name, const char *target,
                      Error *error) {
    const char *path = private_path(folder, name);
    int result = make_folders(folder, path_parent(path));
    if (result == 0) {
        os_remove(path, OS_NO_LINKS);
        result = os_make_link(target, path);
    }
    return result == -ENOTSUP || report(result, path, error);
}

bool private_link(const PrivateFolder *folder, const char *name, const char *target, Error *error) {
    return private_link_out(folder, name, private_path(folder, target), error);
}

const PrivateFolder *private_subfolder(const PrivateFolder *folder, const char *name,
                                       Error *error) {
    return private_make_folders(folder, name, error) ? private_folder_at(private_path(folder, name))
                                                     : NULL;
}
