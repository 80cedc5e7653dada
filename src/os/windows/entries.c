#include "os/entries.h"

#include <errno.h>

#include "base/path.h"
#include "os/windows/win.h"

int os_list_entries(const char *folder, OsEntries *entries) {
    Strings names = {0};
    int result = os_list_folder(folder, &names);
    EACH (name, names) {
        OsFileInfo info; // a file that is in use may not say, and is worth trying
        int looked = os_stat_link(path_join(folder, *name), &info);
        LIST_ADD(*entries, (OsEntry){*name, looked < 0 ? OS_FILE : info.kind});
    }
    return result;
}

// Access lists are too subtle to read, so only an attempt can tell. Asking for the right to add to
// a folder changes nothing in it.
int os_access(const char *path, bool for_writing) {
    AUTO_CLOSE OsFd folder = OS_NO_FD;
    if (for_writing && os_is_folder(path) && win_open(path, FILE_ADD_FILE, 0, &folder) == -EACCES)
        return -EACCES;
    return os_stat(path, &(OsFileInfo){0});
}

int os_watch_reads(const char *path, OsFd *events) {
    (void)path;
    *events = OS_NO_FD;
    return -ENOTSUP;
}

int os_make_link(const char *target, const char *path) {
    (void)target;
    (void)path;
    return -ENOTSUP;
}

const char *os_link_text(const char *path) {
    (void)path;
    return NULL;
}
