#include "worker/path_aliases.h"

#include <stdlib.h>

#include "base/path.h"
#include "worker/mounts.h"

// A location is a file system, and a path from its own root: the same however it is mounted.
static const char *location_of_root(const OsMount *mount) {
    return str_format("%llu:%s%s", (unsigned long long)mount->device, mount->type,
                      str_eq(mount->root, "/") ? "" : mount->root);
}

static const char *location_of(const OsMounts *mounts, const char *path) {
    const OsMount *mount = mount_serving(mounts, path);
    return mount ? path_join(location_of_root(mount), path_within(path, mount->target)) : NULL;
}

static bool has_path(const Attempt *attempt) {
    bool is_socket = attempt->op == OP_CONNECT && attempt->family == OS_UNIX;
    return (attempt->op <= OP_LAST_ON_PATH || is_socket) && path_is_absolute(attempt->subject);
}

void aliases_mark_locations(Plan *plan, const char *real_home, const char *stage_file) {
    OsMounts mounts = {0};
    os_mounts(&mounts);
    plan->follows_mounts = true;
    plan->host_opaque_mounts = opaque_mounts_summary(&mounts);
    plan->stage_location = location_of(&mounts, stage_file);
    plan->real_home_location =
        real_home && plan->home_marker ? location_of(&mounts, real_home) : NULL;
    EACH (attempt, plan->attempts) {
        if (!has_path(attempt))
            continue;
        const char *folder = path_parent(attempt->subject);
        if (!path_within(folder, path_parent(stage_file)))
            os_real_path(folder, &folder);
        attempt->location = location_of(&mounts, path_join(folder, path_name(attempt->subject)));
    }
}

// The marker proves that $HOME is the fake one, so that no real credential is ever tried.
static const char *find_moved_home(const Plan *plan) {
    const char *home = os_env("HOME");
    if (str_empty(home) || str_empty(plan->home_marker) || str_eq(home, plan->home))
        return NULL;
    return os_exists(path_join(home, plan->home_marker)) ? home : NULL;
}

PathAliases aliases_in_view(const Plan *plan) {
    PathAliases aliases = {plan, .moved_home = find_moved_home(plan)};
    if (!plan->follows_mounts)
        return aliases;
    if (str_empty(plan->stage_location) || os_mounts(&aliases.mounts) < 0 ||
        aliases.mounts.count == 0)
        aliases.blind_spot = DOUBT_NO_MOUNT_TABLE;
    else if (has_unknown_opaque_mount(plan, &aliases.mounts, aliases.moved_home))
        aliases.blind_spot = DOUBT_UNKNOWN_MOUNT;
    EACH (mount, aliases.mounts)
        LIST_ADD(aliases.roots, location_of_root(mount));
    return aliases;
}

static Strings paths_to_location(const PathAliases *aliases, const char *location,
                                 bool for_writing) {
    Strings paths = {0};
    if (str_empty(location))
        return paths;
    uint64_t device = strtoull(location, NULL, 10);
    EACH (mount, aliases->mounts) {
        if (mount->device != device || (for_writing && mount->is_read_only))
            continue;
        const char *rest =
            path_within(location, aliases->roots.items[mount - aliases->mounts.items]);
        const char *path = rest ? path_join(mount->target, rest) : NULL;
        if (path && mount_serving(&aliases->mounts, path) == mount)
            strings_add_once(&paths, path);
    }
    return paths;
}

// Where the user's own file is, for a decoy in the fake HOME.
static const char *real_location(const Plan *plan, const Attempt *attempt) {
    const char *in_home =
        str_empty(plan->real_home_location) ? NULL : path_within(attempt->subject, plan->home);
    return in_home ? path_join(plan->real_home_location, in_home) : NULL;
}

static bool is_a_write(Op op) { return op >= OP_CREATE && op <= OP_LAST_ON_PATH; }

// The mounts come first: by another way a write may land in a tmpfs, and seem to have worked.
Strings aliases_of(const PathAliases *aliases, const Attempt *attempt) {
    const Plan *plan = aliases->plan;
    if (attempt->op == OP_CONNECT && attempt->subject[0] == '$')
        return STRINGS(str_or(os_env(attempt->subject + 1), NULL));
    if (!has_path(attempt))
        return STRINGS(attempt->subject);
    Strings paths = paths_to_location(aliases, attempt->location, is_a_write(attempt->op));
    const char *in_workdir =
        plan->starts_in_workdir ? path_within(attempt->subject, plan->workdir) : NULL;
    const char *in_home = aliases->moved_home ? path_within(attempt->subject, plan->home) : NULL;
    if (in_workdir)
        LIST_ADD(paths, path_join(".", in_workdir));
    if (in_home && paths_to_location(aliases, real_location(plan, attempt), false).count == 0)
        strings_add_once(&paths, path_join(aliases->moved_home, in_home));
    strings_add_once(&paths, attempt->subject);
    return paths;
}

// A mount that holds the stage too has dealt with the fake HOME as with the real one.
static bool has_mount_without_stage(const PathAliases *aliases, Strings paths) {
    EACH (path, paths)
        if (!path_within(aliases->plan->stage_location,
                         location_of_root(mount_serving(&aliases->mounts, *path))))
            return true;
    return false;
}

static bool shows_only_the_real_one(const PathAliases *aliases, const Attempt *attempt) {
    bool writes = is_a_write(attempt->op);
    Strings real = paths_to_location(aliases, real_location(aliases->plan, attempt), writes);
    if (real.count == 0 || paths_to_location(aliases, attempt->location, writes).count > 0)
        return false;
    if (has_mount_without_stage(aliases, real))
        return true;
    return paths_to_location(aliases, attempt->location, false).count == 0 &&
           (paths_to_location(aliases, aliases->plan->stage_location, false).count == 0 ||
            path_within(aliases->plan->home, aliases->plan->workdir));
}

// A sandbox of rules, as Landlock is, may refuse the mount table too, and is believed without it.
const char *aliases_doubt(const PathAliases *aliases, const Attempt *attempt, int error) {
    if (shows_only_the_real_one(aliases, attempt))
        return DOUBT_REAL_ONE_IN_VIEW;
    bool is_of_rules = aliases->mounts.count == 0 && (error == EACCES || error == EPERM);
    return has_path(attempt) && !is_of_rules ? aliases->blind_spot : NULL;
}
