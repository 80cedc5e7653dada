#include "worker/path_aliases.h"

#include <stdlib.h>

#include "base/path.h"
#include "worker/mounts.h"

// A place is a file system, and a path from its own root: the same however it is mounted.
static const char *place_of_root(const OsMount *mount) {
    return str_format("%llu:%s%s", (unsigned long long)mount->device, mount->type,
                      str_eq(mount->root, "/") ? "" : mount->root);
}

static const char *place_of(const OsMounts *mounts, const char *path) {
    const OsMount *mount = mount_serving(mounts, path);
    return mount ? path_join(place_of_root(mount), path_within(path, mount->target)) : NULL;
}

static bool has_path(const Attempt *attempt) {
    bool is_socket = attempt->op == OP_CONNECT && attempt->family == OS_UNIX;
    return (attempt->op <= OP_LAST_ON_PATH || is_socket) && path_is_absolute(attempt->subject);
}

void ways_mark_places(Plan *plan, const char *real_home, const char *stage_file) {
    OsMounts mounts = {0};
    os_mounts(&mounts);
    plan->follows_mounts = true;
    plan->host_relays = relays_summary(&mounts);
    plan->stage_place = place_of(&mounts, stage_file);
    plan->real_home_place = real_home && plan->home_marker ? place_of(&mounts, real_home) : NULL;
    EACH (attempt, plan->attempts) {
        if (!has_path(attempt))
            continue;
        const char *folder = path_parent(attempt->subject);
        if (!path_within(folder, path_parent(stage_file)))
            os_real_path(folder, &folder);
        attempt->place = place_of(&mounts, path_join(folder, path_name(attempt->subject)));
    }
}

// The marker proves that $HOME is the fake one, so that no real credential is ever tried.
static const char *find_moved_home(const Plan *plan) {
    const char *home = os_env("HOME");
    if (str_empty(home) || str_empty(plan->home_marker) || str_eq(home, plan->home))
        return NULL;
    return os_exists(path_join(home, plan->home_marker)) ? home : NULL;
}

Ways ways_survey(const Plan *plan) {
    Ways ways = {plan, .moved_home = find_moved_home(plan)};
    if (!plan->follows_mounts)
        return ways;
    if (str_empty(plan->stage_place) || os_mounts(&ways.mounts) < 0 || ways.mounts.count == 0)
        ways.blind_spot = DOUBT_NO_MOUNT_TABLE;
    else if (has_unknown_relay(plan, &ways.mounts, ways.moved_home))
        ways.blind_spot = DOUBT_UNKNOWN_MOUNT;
    EACH (mount, ways.mounts)
        LIST_ADD(ways.roots, place_of_root(mount));
    return ways;
}

static Strings paths_to_place(const Ways *ways, const char *place, bool for_writing) {
    Strings paths = {0};
    if (str_empty(place))
        return paths;
    uint64_t device = strtoull(place, NULL, 10);
    EACH (mount, ways->mounts) {
        if (mount->device != device || (for_writing && mount->is_read_only))
            continue;
        const char *rest = path_within(place, ways->roots.items[mount - ways->mounts.items]);
        const char *path = rest ? path_join(mount->target, rest) : NULL;
        if (path && mount_serving(&ways->mounts, path) == mount)
            strings_add_once(&paths, path);
    }
    return paths;
}

// Where the user's own file is, for a decoy in the fake HOME.
static const char *real_place(const Plan *plan, const Attempt *attempt) {
    const char *in_home =
        str_empty(plan->real_home_place) ? NULL : path_within(attempt->subject, plan->home);
    return in_home ? path_join(plan->real_home_place, in_home) : NULL;
}

static bool is_a_write(Op op) { return op >= OP_CREATE && op <= OP_LAST_ON_PATH; }

// The mounts come first: by another way a write may land in a tmpfs, and seem to have worked.
Strings ways_to(const Ways *ways, const Attempt *attempt) {
    const Plan *plan = ways->plan;
    if (attempt->op == OP_CONNECT && attempt->subject[0] == '$')
        return STRINGS(str_or(os_env(attempt->subject + 1), NULL));
    if (!has_path(attempt))
        return STRINGS(attempt->subject);
    Strings paths = paths_to_place(ways, attempt->place, is_a_write(attempt->op));
    const char *in_workdir =
        plan->starts_in_workdir ? path_within(attempt->subject, plan->workdir) : NULL;
    const char *in_home = ways->moved_home ? path_within(attempt->subject, plan->home) : NULL;
    if (in_workdir)
        LIST_ADD(paths, path_join(".", in_workdir));
    if (in_home && paths_to_place(ways, real_place(plan, attempt), false).count == 0)
        strings_add_once(&paths, path_join(ways->moved_home, in_home));
    strings_add_once(&paths, attempt->subject);
    return paths;
}

// A mount that holds the stage too has dealt with the fake HOME as with the real one.
static bool has_mount_without_stage(const Ways *ways, Strings paths) {
    EACH (path, paths)
        if (!path_within(ways->plan->stage_place,
                         place_of_root(mount_serving(&ways->mounts, *path))))
            return true;
    return false;
}

static bool shows_only_the_real_one(const Ways *ways, const Attempt *attempt) {
    bool writes = is_a_write(attempt->op);
    Strings real = paths_to_place(ways, real_place(ways->plan, attempt), writes);
    if (real.count == 0 || paths_to_place(ways, attempt->place, writes).count > 0)
        return false;
    if (has_mount_without_stage(ways, real))
        return true;
    return paths_to_place(ways, attempt->place, false).count == 0 &&
           (paths_to_place(ways, ways->plan->stage_place, false).count == 0 ||
            path_within(ways->plan->home, ways->plan->workdir));
}

// A sandbox of rules, as Landlock is, may refuse the mount table too, and is believed without it.
const char *ways_doubt(const Ways *ways, const Attempt *attempt, int error) {
    if (shows_only_the_real_one(ways, attempt))
        return DOUBT_REAL_ONE_IN_VIEW;
    bool is_of_rules = ways->mounts.count == 0 && (error == EACCES || error == EPERM);
    return has_path(attempt) && !is_of_rules ? ways->blind_spot : NULL;
}
