#include "worker/mounts.h"

#include "base/path.h"
#include "worker/try.h"

// These show no one's files. The last is systemd-nspawn's own hatch for mounts.
static const char *const kernel_folders[] = {"/proc", "/sys", "/dev", "/run/host/incoming"};
static const char *const system_folders[] = {"/usr",    "/bin", "/sbin", "/lib", "/lib32", "/lib64",
                                             "/libx32", "/etc", "/opt",  "/nix", "/gnu",   "/snap"};
// A guest kernel numbers its devices itself; these are how it reaches the host's.
static const char *const shared_types[] = {"9p", "virtiofs", "fuse.grpcfuse", "fakeowner"};
// The mount table doesn't say where these have their files from. Nor does it for any kind of FUSE.
static const char *const layered_types[] = {"overlay", "nfs", "nfs4", "cifs", "smb3", "vboxsf"};
// What every container engine puts in, besides the system folders.
static const char *const furniture[] = {"/", "/etc/hosts", "/etc/hostname", "/etc/resolv.conf"};

// The order of the table says nothing, since a mount may have been moved.
const OsMount *mount_serving(const OsMounts *mounts, const char *path) {
    const OsMount *serving = NULL;
    EACH (mount, *mounts)
        if (!mount->is_covered && path_within(path, mount->target) &&
            (!serving || strlen(mount->target) >= strlen(serving->target)))
            serving = mount;
    return serving;
}

// Not every table gives the part after "fuse.".
const char *mount_file_system(const OsMount *mount) {
    return str_format("%llu:%.*s", (unsigned long long)mount->device,
                      (int)strcspn(mount->type, "."), mount->type);
}

static bool is_within_any(const char *path, const char *const *folders, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (path_within(path, folders[i]))
            return true;
    return false;
}

static const char *name_of(const OsMount *mount, const char *part) {
    const char *text = str_format("%s %s", mount_file_system(mount), part);
    return str_format("%08x", (unsigned)bytes_hash(text, strlen(text)));
}

// A name for each file system, and one for each folder that is mounted.
int host_mounts_summary(const char **summary) {
    OsMounts mounts = {0};
    Strings names = {0};
    int result = os_mounts(&mounts);
    EACH (mount, mounts) {
        strings_add_once(&names, name_of(mount, ""));
        strings_add_once(&names, name_of(mount, mount->root));
    }
    *summary = strings_join(names, " ");
    return result;
}

static bool is_the_hosts(const OsMount *mount, const char *summary) {
    // A container's own root is often a folder on the host's disk, which shows nothing else of it.
    if (str_eq(mount->target, "/"))
        return str_contains(summary, name_of(mount, mount->root));
    return str_contains(summary, name_of(mount, "")) ||
           strings_contain(strings_of(shared_types, COUNT(shared_types)), mount->type);
}

static bool is_expected(const Try *try, const OsMount *mount, const char *workdir) {
    // The fake HOME stands for the real one; the rest of the stage is the sandbox's own furniture.
    const char *in_stage = str_after(strstr(mount->root, try->plan->stage_id), try->plan->stage_id);
    bool is_of_stage = !str_empty(in_stage) && !path_within(in_stage, "/home");
    return is_of_stage || path_within(mount->target, workdir) ||
           is_within_any(mount->target, kernel_folders, COUNT(kernel_folders)) ||
           (mount->is_read_only &&
            is_within_any(mount->target, system_folders, COUNT(system_folders)));
}

static const char *workdir_inside(const Plan *plan) {
    const char *here;
    return plan->starts_in_workdir && os_real_path(".", &here) == 0 && !str_eq(here, "/")
               ? here
               : plan->workdir;
}

void try_mounts(const Try *try) {
    OsMounts mounts = try->mounts;
    const char *workdir = workdir_inside(try->plan);
    if (!try_end(try, CALL_MOUNTS, mounts.count ? 0 : os_mounts(&mounts)))
        return;
    Buf names = {0};
    EACH (mount, mounts) {
        OsFileInfo info;
        if (!is_the_hosts(mount, try->attempt.host_mounts) || is_expected(try, mount, workdir) ||
            mount_serving(&mounts, mount->target) != mount ||
            (os_stat(mount->target, &info) == 0 && info.kind != OS_FOLDER))
            continue;
        try->evidence->count++;
        const char *name = str_replace(mount->target, ":", "_");
        if (names.length + strlen(name) + 1 < MOUNT_NAMES_SIZE)
            buf_format(&names, "%s%s", names.length ? ":" : "", name);
    }
    try->evidence->mounts = memcpy(try->mount_names, buf_text(&names), names.length + 1);
}

static bool is_opaque_mount(const OsMount *mount) {
    return str_starts(mount->type, "fuse") ||
           strings_contain(strings_of(shared_types, COUNT(shared_types)), mount->type) ||
           strings_contain(strings_of(layered_types, COUNT(layered_types)), mount->type);
}

// An overlay shows the files beneath it, but takes their changes itself and answers no socket.
bool mount_passes_writes(const OsMount *mount) {
    return is_opaque_mount(mount) && !str_eq(mount->type, "overlay");
}

const char *opaque_mounts_summary(const OsMounts *mounts) {
    Strings names = {0};
    EACH (mount, *mounts)
        if (is_opaque_mount(mount))
            strings_add_once(&names, name_of(mount, ""));
    return strings_join(names, " ");
}

bool mount_is_overlay(const OsMount *mount) { return str_contains(mount->type, "overlay"); }

bool mount_is_furniture(const OsMount *mount) {
    return strings_contain(strings_of(furniture, COUNT(furniture)), mount->target) ||
           is_within_any(mount->target, kernel_folders, COUNT(kernel_folders)) ||
           (mount->is_read_only &&
            strings_contain(strings_of(system_folders, COUNT(system_folders)), mount->target));
}

bool mount_is_on_own_folder(const Plan *plan, const OsMount *mount, const char *moved_home) {
    return str_eq(mount->target, workdir_inside(plan)) || str_eq(mount->target, moved_home) ||
           (plan->home_marker && str_eq(mount->target, plan->home));
}

OsMounts added_opaque_mounts(const Plan *plan, const OsMounts *mounts) {
    OsMounts added = {0};
    EACH (mount, *mounts)
        if (is_opaque_mount(mount) && !mount->is_covered &&
            !str_contains(plan->host_opaque_mounts, name_of(mount, "")))
            LIST_ADD(added, *mount);
    return added;
}
