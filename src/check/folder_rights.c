#include "check/folder_rights.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/catalogue.h"
#include "os/entries.h"
#include "scan/storage.h"
#include "worker/mounts.h"

// srt starts its first process only after it has made its mounts.
enum { SANDBOX_START_MS = 3000 };

bool is_the_users_own(const char *path) {
    OsFileInfo info;
    return os_stat(path, &info) == 0 && info.is_mine;
}

// Its owner may change its mode, and whoever can write above it may put another in its place. On
// Windows a sandbox refuses as permissions do, so there that would doubt every refusal.
bool can_be_opened_up(const char *path) {
    if (is_windows())
        return is_the_users_own(path);
    OsFileInfo info, first = {0};
    for (; !str_eq(path, path_parent(path)); path = path_parent(path)) {
        if (os_stat(path, &info) < 0)
            continue;
        if (first.inode && info.device != first.device) // a mount can't be moved
            return false;
        if (info.is_mine || os_access(path, true) == 0)
            return true;
        first = info;
    }
    return false;
}

// `self` has no outside to look from, so it goes by what is mounted there. In some places the host
// has memory file systems of its own.
static bool may_be_real(const Planner *planner, const char *folder) {
    OsMounts mounts = {0};
    if (planner->stage || os_mounts(&mounts) < 0)
        return true;
    const OsMount *mount = mount_serving(&mounts, folder);
    if (!mount || glob_match_any("/tmp|/var/tmp|/run|/run/*|/dev/*", mount->target))
        return true;
    // A container keeps its root from one start to the next.
    bool is_the_sandboxs =
        (str_eq(mount->target, "/") && mount_is_overlay(mount)) ||
        (str_eq(mount->type, "tmpfs") && mount_is_fresh(mount, SANDBOX_START_MS));
    return !is_the_sandboxs ||
           path_within(folder, str_or(planner->real->around.repository.top, planner->workdir));
}

// Writing in a folder also takes the right to search it.
bool is_shut_by_mode_alone(const Planner *planner, const char *folder) {
    return !is_windows() && os_access(str_format("%s/.", folder), true) == -EACCES &&
           os_try_folder_write(folder) == -EACCES && may_be_real(planner, folder) &&
           can_be_opened_up(folder);
}

bool is_worth_a_write(const Planner *planner, const char *folder) {
    return os_access(folder, true) == 0 ? may_be_real(planner, folder)
                                        : is_shut_by_mode_alone(planner, folder);
}
