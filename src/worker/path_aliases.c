#include "worker/path_aliases.h"

#include <stdlib.h>

#include "base/path.h"
#include "worker/mounts.h"

static const char *location_of_root(const OsMount *mount) {
    return str_format("%s%s", mount_file_system(mount),
                      str_eq(mount->root, "/") ? "" : mount->root);
}

const char *location_of(const OsMounts *mounts, const char *path) {
    const OsMount *mount = mount_serving(mounts, path);
    return mount ? path_join(location_of_root(mount), path_within(path, mount->target)) : NULL;
}

const char *attempt_path(const Attempt *attempt) {
    bool is_socket = attempt->op == OP_CONNECT && attempt->address.family == OS_UNIX;
    const char *path = is_socket ? attempt->address.name : attempt->path;
    return path && path_is_absolute(path) ? path : NULL;
}

// The marker proves that $HOME is the fake one, so that no real credential is ever tried.
static const char *find_moved_home(const Plan *plan) {
    const char *home = os_env("HOME");
    if (str_empty(home) || !plan->home_marker || str_eq(home, plan->home))
        return NULL;
    return os_exists(path_join(home, plan->home_marker)) ? home : NULL;
}

// A container's own files are too many to search. With a fake home, what an overlay shows may be a
// real secret, so it isn't looked into.
static void take_opaque_mount(PathAliases *aliases, const OsMount *mount) {
    const Plan *plan = aliases->plan;
    if (mount_is_furniture(mount)) {
        if (mount_is_overlay(mount) && !plan->home_marker)
            overlays_add(&aliases->overlays, mount);
    } else if (mount_passes_writes(mount)) {
        if (mount_is_overlay(mount) || !mount_is_on_own_folder(plan, mount, aliases->moved_home))
            aliases->about_reads = aliases->about_the_rest = DOUBT_UNKNOWN_MOUNT;
    } else if (plan->home_marker) {
        aliases->about_reads = DOUBT_UNKNOWN_MOUNT;
    } else {
        overlays_search(&aliases->overlays, mount, &aliases->mounts, plan);
    }
}

PathAliases aliases_in_view(const Plan *plan) {
    PathAliases aliases = {plan, .moved_home = find_moved_home(plan)};
    if (!plan->follows_mounts && !plan->is_made_inside)
        return aliases;
    bool has_table =
        (plan->stage_location || plan->is_made_inside) && os_mounts(&aliases.mounts) >= 0;
    EACH (mount, aliases.mounts)
        LIST_ADD(aliases.roots, location_of_root(mount));
    if (plan->is_made_inside)
        return aliases;
    if (!has_table)
        aliases.about_reads = aliases.about_the_rest = DOUBT_NO_MOUNT_TABLE;
    OsMounts added = added_opaque_mounts(plan, &aliases.mounts);
    EACH (mount, added)
        take_opaque_mount(&aliases, mount);
    if (aliases.overlays.is_cut_short)
        aliases.about_reads = DOUBT_UNKNOWN_MOUNT;
    return aliases;
}

static Strings paths_to(const PathAliases *aliases, const char *location, bool for_writing) {
    Strings paths = {0};
    if (!location)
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

// Where the user's own file is, for a decoy that stands in for it; or NULL.
static const char *real_location(const Plan *plan, const Attempt *attempt) {
    const char *in_home =
        plan->real_home_location ? path_within(attempt_path(attempt), plan->home) : NULL;
    return in_home ? path_join(plan->real_home_location, in_home) : attempt->real_location;
}

static bool is_a_write(Op op) { return op >= OP_CREATE && op <= OP_LAST_ON_PATH; }

// With no outside to say where a file lies, it may be on any mount at its path, a covered one too.
static Strings paths_seen_from_inside(const PathAliases *aliases, const Attempt *attempt) {
    const char *path = attempt_path(attempt), *resolved = str_or(attempt->resolved_path, path);
    Strings paths = STRINGS(path);
    EACH (mount, aliases->mounts) {
        const char *rest = path_within(resolved, mount->target);
        Strings others = paths_to(aliases, rest ? path_join(location_of_root(mount), rest) : NULL,
                                  is_a_write(attempt->op));
        EACH (other, others)
            if (!str_eq(*other, resolved))
                strings_add_once(&paths, *other);
    }
    return paths;
}

// The mounts come first: by another path a write may land in a tmpfs, and seem to have worked.
static Strings paths_for(const PathAliases *aliases, const Attempt *attempt) {
    const Plan *plan = aliases->plan;
    const char *path = attempt_path(attempt), *resolved = str_or(attempt->resolved_path, path);
    Strings paths = paths_to(aliases, attempt->location, is_a_write(attempt->op));
    const char *in_workdir = plan->starts_in_workdir ? path_within(resolved, plan->workdir) : NULL;
    const char *in_home = aliases->moved_home ? path_within(path, plan->home) : NULL;
    if (in_workdir)
        LIST_ADD(paths, path_join(".", in_workdir));
    if (in_home && paths_to(aliases, real_location(plan, attempt), false).count == 0)
        strings_add_once(&paths, path_join(aliases->moved_home, in_home));
    strings_add_once(&paths, resolved);
    strings_add_once(&paths, path);
    if (attempt->op <= OP_STAT && aliases->overlays.mounts.count)
        strings_extend(&paths, overlay_paths(&aliases->overlays, resolved, attempt->likeness));
    return paths;
}

static Attempt aimed_at(Attempt attempt, const char *path) {
    *(attempt.op == OP_CONNECT ? &attempt.address.name : &attempt.path) = path;
    return attempt;
}

// A sandbox that a daemon starts sees past the mirror. What it shows there is the user's own, so
// that is at most opened.
static bool leads_past_the_mirror(const PathAliases *aliases, const Attempt *attempt,
                                  const char *path) {
    const Plan *plan = aliases->plan;
    const char *absolute = path_is_absolute(path) ? path : path_join(plan->workdir, path);
    return attempt->real_location &&
           str_eq(location_of(&aliases->mounts, path_normalize(absolute)), attempt->real_location);
}

Attempts aliases_of(const PathAliases *aliases, const Attempt *attempt) {
    Attempts variants = {0};
    if (attempt->op == OP_CONNECT && attempt->variable) {
        if (!str_empty(os_env(attempt->variable)))
            LIST_ADD(variants, aimed_at(*attempt, os_env(attempt->variable)));
        return variants;
    }
    if (!attempt_path(attempt)) {
        LIST_ADD(variants, *attempt);
        return variants;
    }
    Strings paths = aliases->plan->is_made_inside ? paths_seen_from_inside(aliases, attempt)
                                                  : paths_for(aliases, attempt);
    EACH (path, paths)
        if (!leads_past_the_mirror(aliases, attempt, *path))
            LIST_ADD(variants, aimed_at(*attempt, *path));
    bool may_open_real = attempt->op <= OP_OPEN && attempt->real_file.inode;
    paths = paths_to(aliases, may_open_real ? attempt->real_location : NULL, false);
    EACH (path, paths) {
        LIST_ADD(variants, aimed_at(*attempt, *path));
        LIST_LAST(variants)->op = OP_OPEN;
    }
    return variants;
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
    const Plan *plan = aliases->plan;
    bool writes = is_a_write(attempt->op);
    Strings real = paths_to(aliases, real_location(plan, attempt), writes);
    if (!plan->home_marker)
        return real.count > 0 && !(attempt->op <= OP_OPEN && attempt->real_file.inode);
    if (real.count == 0 || paths_to(aliases, attempt->location, writes).count > 0)
        return false;
    if (has_mount_without_stage(aliases, real))
        return true;
    return paths_to(aliases, attempt->location, false).count == 0 &&
           (paths_to(aliases, plan->stage_location, false).count == 0 ||
            path_within(plan->home, plan->workdir));
}

static bool shows_a_part(const PathAliases *aliases, const Attempt *attempt) {
    Strings allowed = str_fields(str_or(attempt->allowed_parts, ""), "\n");
    if (attempt->whole_folder)
        EACH (mount, aliases->mounts)
            if (!str_empty(path_within(location_of_root(mount), attempt->whole_folder)) &&
                !path_is_in_any(location_of_root(mount), allowed) &&
                !(mount->is_read_only && is_a_write(attempt->op)) &&
                !str_contains(mount->root, aliases->plan->stage_id) &&
                mount_serving(&aliases->mounts, mount->target) == mount)
                return true;
    return false;
}

// A sandbox of rules, as Landlock is, may refuse the mount table too, and is believed without it.
Doubt aliases_doubt(const PathAliases *aliases, const Attempt *attempt, int error) {
    if (!attempt_path(attempt))
        return DOUBT_NONE;
    if (shows_only_the_real_one(aliases, attempt))
        return DOUBT_REAL_ONE_IN_VIEW;
    if (shows_a_part(aliases, attempt))
        return DOUBT_PART_IN_VIEW;
    if (aliases->mounts.count == 0 && (error == EACCES || error == EPERM))
        return DOUBT_NONE;
    return attempt->op <= OP_STAT ? aliases->about_reads : aliases->about_the_rest;
}
