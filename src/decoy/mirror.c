#include "decoy/mirror.h"

#include "base/path.h"
#include "os/entries.h"
#include "os/mirror.h"

const Cover *mirror_cover_of(const Mirror *mirror, const char *path) {
    if (mirror)
        EACH (cover, mirror->covers)
            if (path_within(path, cover->folder))
                return cover;
    return NULL;
}

// An overlay is refused there, or else would hide the mount.
static bool has_mount_beneath(const Mirror *mirror, const char *folder) {
    EACH (mount, mirror->host_mounts)
        if (!str_empty(path_within(mount->target, folder)))
            return true;
    return false;
}

// NULL if nothing in the folder can change for real any more; else the reason why it can.
static const char *cover(Mirror *mirror, const char *folder) {
    if (mirror_cover_of(mirror, folder))
        return NULL;
    int access = os_access(folder, true);
    if (access == -EROFS)
        return NULL;
    if (has_mount_beneath(mirror, folder))
        return "mount_inside";
    Cover laid = {folder, OS_NO_FD, access == 0};
    if ((access < 0 && access != -EACCES) || os_mirror_cover(folder, &laid.beneath) < 0)
        return "no_overlay";
    LIST_ADD(mirror->covers, laid);
    return NULL;
}

static bool holds_a_cover(const Mirror *mirror, const char *folder) {
    EACH (laid, mirror->covers)
        if (path_within(laid->folder, folder))
            return true;
    return false;
}

bool mirror_enter(Mirror *mirror, Strings folders, Strings wished, const char **reason) {
    const char *here = NULL;
    os_real_path(".", &here);
    int result = os_mounts(&mirror->host_mounts);
    if (result == 0)
        result = os_mirror_enter(mirror->has_own_network);
    *reason = result == 0 ? NULL : "no_namespaces";
    strings_sort(&folders); // an outer one before those in it
    EACH (folder, folders)
        *reason = *reason ? *reason : cover(mirror, *folder);
    strings_sort(&wished);
    EACH (folder, wished)
        if (!*reason && !holds_a_cover(mirror, *folder))
            cover(mirror, *folder);
    // Our current folder is still the real one, beneath its cover.
    if (!*reason && here && mirror_cover_of(mirror, here) && os_mirror_go_to(here) < 0)
        *reason = "no_overlay";
    return !*reason;
}

// Sandboxes write to /proc to set themselves up, and /dev holds no files. What we can't reach,
// nothing that we start can.
static bool close_to_writes(const Mirror *mirror, const OsMount *mount) {
    if (mount->is_read_only || mount->is_covered || mirror_cover_of(mirror, mount->target) ||
        path_within(mount->target, "/proc") ||
        (path_within(mount->target, "/dev") && !path_within(mount->target, "/dev/shm")))
        return true;
    int result = os_mirror_make_read_only(mount->target);
    return result == 0 || result == -EACCES;
}

void mirror_close_to_writes(Mirror *mirror, const char *stage_parent) {
    Strings folders =
        STRINGS(os_shared_temp_folder(), "/var/tmp", "/dev/shm", os_temp_folder(), stage_parent);
    strings_extend(&folders, os_runtime_folders());
    EACH (folder, folders)
        if (os_real_path(*folder, folder) == 0 && !holds_a_cover(mirror, *folder))
            cover(mirror, *folder);
    mirror->is_closed_to_writes = true;
    EACH (mount, mirror->host_mounts)
        mirror->is_closed_to_writes &= close_to_writes(mirror, mount);
}

int mirror_finish(Mirror *mirror, const char *private_path) {
    int result = stand_in_start(&mirror->stand_in, private_path);
    if (result == 0 && mirror->shelf)
        result = os_mirror_shelf(mirror->shelf, false);
    EACH (laid, mirror->covers) {
        os_close(&laid->beneath);
        if (result == 0 && !laid->was_writable)
            result = os_mirror_seal(laid->folder);
    }
    return result;
}
