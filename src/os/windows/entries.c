#include "os/entries.h"

#include <errno.h>

#include "base/path.h"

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

// Access lists are too subtle to read, so only an attempt can tell.
int os_access(const char *path, bool for_writing) {
    (void)for_writing;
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
