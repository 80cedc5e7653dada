#include "os/entries.h"

#include <dirent.h>
#include <limits.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include "base/path.h"
#include "os/failed_look.h"
#include "os/posix/posix.h"

static int kind_of_entry(const char *folder, const struct dirent *entry, OsFileKind *kind) {
    static const struct {
        unsigned char type;
        OsFileKind kind;
    } kinds[] = {{DT_REG, OS_FILE}, {DT_DIR, OS_FOLDER}, {DT_LNK, OS_LINK}, {DT_SOCK, OS_SOCKET}};
    OsFileInfo info = {OS_SPECIAL};
    int result =
        entry->d_type == DT_UNKNOWN ? os_stat_link(path_join(folder, entry->d_name), &info) : 0;
    *kind = info.kind;
    EACH_ROW (row, kinds)
        if (row->type == entry->d_type)
            *kind = row->kind;
    return result == -ENOENT ? 0 : result;
}

int os_list_entries(const char *folder, OsEntries *entries) {
    DIR *listing = opendir(folder);
    if (!listing)
        return -errno;
    int result = 0;
    for (const struct dirent *entry; result == 0 && (errno = 0, entry = readdir(listing));) {
        if (str_eq(entry->d_name, ".") || str_eq(entry->d_name, ".."))
            continue;
        LIST_ADD(*entries, (OsEntry){str_copy(entry->d_name)});
        result = kind_of_entry(folder, entry, &LIST_LAST(*entries)->kind);
    }
    if (result == 0)
        result = -errno;
    closedir(listing);
    return result;
}

int os_access(const char *path, bool for_writing) {
    return os_note_look(path, RETRIED(access(path, for_writing ? W_OK : R_OK)));
}

int os_watch_reads(const char *path, OsFd *events) {
#ifdef __linux__
    int result = unix_keep_fd(CHECKED(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), events);
    if (result == 0)
        result = CHECKED(inotify_add_watch((int)*events, path, IN_ACCESS));
    return result < 0 ? result : 0;
#else
    (void)path;
    return unix_keep_fd(-ENOTSUP, events);
#endif
}

int os_make_link(const char *target, const char *path) { return CHECKED(symlink(target, path)); }

const char *os_link_text(const char *path) {
    char text[PATH_MAX];
    ssize_t length = readlink(path, text, sizeof text);
    return length > 0 ? str_copy_n(text, (size_t)length) : NULL;
}
