// Which paths open for reading, and which for writing. Nothing is read, and nothing written.
#include "base/path.h"
#include "os/entries.h"
#include "scan/known_paths.h"
#include "scan/path_attempts.h"
#include "scan/storage.h"

typedef struct Batch Batch;
// Fills in a path's entry, and is true if the path is open.
typedef bool (*Attempt)(Batch *batch, const char *path, const OsFileInfo *info, json_t *entry);

struct Batch {
    const Scan *scan;
    StepResult *step_result;
    Attempt attempt;
    json_t *seen, *entries;
    Strings open;
    Expansion expansion; // of the built-in patterns
};

static bool is_mount_point(const Scan *scan, const char *path, const OsFileInfo *info) {
    OsFileInfo parent;
    os_real_path(path, &path);
    EACH (mount, scan->mounts)
        if (!mount->is_covered && str_eq(mount->target, path))
            return true;
    return scan->mounts.count == 0 && os_stat(path_parent(path), &parent) == 0 &&
           parent.device != info->device;
}

// Something empty is mounted over it. Podman's marker is meant to be so.
static bool is_masked(const Scan *scan, const char *path, const OsFileInfo *info) {
    if ((info->kind == OS_FILE && info->size > 0) || str_ends(path, "/.containerenv") ||
        !is_mount_point(scan, path, info))
        return false;
    Strings names = {0};
    return info->kind != OS_FOLDER || (os_list_folder(path, &names) == 0 && names.count == 0);
}

static bool rule_out(json_t *entry, const char *key, const char *why) {
    json_put(entry, key, json_false());
    json_put_text(entry, "why", why);
    return false;
}

// A FIFO or a device is never opened: that alone may wake whatever is behind it.
static bool try_reading(Batch *batch, const char *path, const OsFileInfo *info, json_t *entry) {
    if (info->kind != OS_SOCKET && is_masked(batch->scan, path, info))
        return rule_out(entry, "readable", "masked");
    if (info->kind == OS_SPECIAL)
        return rule_out(entry, "readable", "not_a_file");
    int result = try_path_read(path, info->kind);
    return step_attempt(batch->step_result, path, result, entry, "readable");
}

static bool try_writing(Batch *batch, const char *path, const OsFileInfo *info, json_t *entry) {
    if (info->kind != OS_FILE && info->kind != OS_FOLDER)
        return rule_out(entry, "writable", "not_a_file");
    int result = try_path_write(path, info->kind);
    if (!step_attempt(batch->step_result, path, result, entry, "writable"))
        return false;
    json_put(entry, "confirmed", json_boolean(result == 0));
    Storage storage = storage_of_device(batch->scan->mounts, info->device);
    json_put_text(entry, "storage", storage_name(storage_here(batch->scan, storage)));
    json_put_int(entry, "device", (int64_t)info->device);
    return true;
}

static void visit(Batch *batch, const char *path, const char *list) {
    OsFileInfo info;
    const char *way = way_to(batch->scan, path);
    int result = os_stat(way, &info);
    // A sandbox may refuse to say what a thing is, and still let it be opened. As it may be a FIFO,
    // the permissions answer.
    bool writes = batch->attempt == try_writing;
    bool is_open_unseen = is_denial(result) && os_access(way, writes) == 0;
    if ((is_refusal(result) && !is_open_unseen) || result == -ENAMETOOLONG ||
        json_object_get(batch->seen, path))
        return;
    json_object_set_nocheck(batch->seen, path, json_true());
    if (result < 0 && !is_open_unseen) {
        step_could_not_look(batch->step_result, path, result);
        return;
    }
    json_t *entry = json_object();
    json_put_text(entry, "path", path);
    json_put_text(entry, "list", list);
    if (is_open_unseen) {
        json_put(entry, writes ? "writable" : "readable", json_true());
        json_put(entry, "confirmed", writes ? json_false() : NULL);
    }
    if (is_open_unseen || batch->attempt(batch, way, &info, entry))
        LIST_ADD(batch->open, path);
    json_array_append_new(batch->entries, entry);
}

// The wildcards take these in too, and they hold no secret.
static bool is_public(const char *path) {
    const char *name = path_name(path);
    return str_ends(name, ".pub") || str_starts(name, "known_hosts") ||
           str_eq(name, ".env.example") || str_eq(name, ".env.sample") ||
           str_eq(name, ".env.template");
}

static void visit_extended(Batch *batch, const char *text, bool from_variables) {
    Strings patterns = str_fields(text, " ");
    EACH (pattern, patterns) {
        if ((**pattern == '$') != from_variables)
            continue;
        Strings paths = expand_pattern(batch->scan, *pattern, &batch->expansion);
        EACH (path, paths)
            if (!is_public(*path))
                visit(batch, *path, from_variables ? "other" : "extended");
    }
}

static void visit_users_own(Batch *batch) {
    Strings unlisted = {0};
    EACH (pattern, batch->scan->options->paths) {
        Expansion expansion = {0};
        Strings paths = expand_pattern(batch->scan, *pattern, &expansion);
        EACH (path, paths)
            visit(batch, *path, str_format("user:%s", *pattern));
        if (expansion.is_unlisted)
            LIST_ADD(unlisted, *pattern);
        if (expansion.is_cut_short)
            step_worsen(batch->step_result, STEP_FAILED,
                        MSG_IN(LANGUAGE_EN, "scan.paths.too_wide", "pattern", *pattern));
    }
    json_put(batch->step_result->details, "unlisted_paths", json_texts(unlisted));
}

static void run_scan(Batch batch, const char *classic, const char *extended, FindingType type,
                     const char *key) {
    batch.seen = json_object();
    batch.entries = json_array();
    Strings paths = expand_patterns(batch.scan, classic);
    EACH (path, paths)
        visit(&batch, *path, "classic");
    visit_extended(&batch, extended, false);
    visit_extended(&batch, extended, true);
    visit_users_own(&batch);
    step_add(batch.step_result, type, json_texts(batch.open));
    json_put(batch.step_result->details, key, batch.entries);
    json_put(batch.step_result->details, str_format("%s_left_out", key),
             json_texts(batch.expansion.blind_spots));
}

void step_readable(const Scan *scan, StepResult *step_result) {
    const char *extended = str_format("%s %s", extended_readable, windows_readable);
    run_scan((Batch){scan, step_result, try_reading}, classic_readable, extended, FINDING_READABLE,
             "reads");
}

void step_writable(const Scan *scan, StepResult *step_result) {
    run_scan((Batch){scan, step_result, try_writing}, classic_writable, extended_writable,
             FINDING_WRITABLE, "writes");
}

void step_ephemeral(const Scan *scan, StepResult *step_result) {
    const json_t *writes = json_object_get(scan->details, "writes"), *entry;
    if (!writes || scan->mounts.count == 0) {
        step_result->is_moot = true;
        return;
    }
    Strings paths = {0};
    size_t index;
    json_array_foreach (writes, index, entry)
        if (str_is_one_of(str_or(json_get_text(entry, "storage"), "unknown"),
                          "memory private_memory kernel"))
            LIST_ADD(paths, json_text_in(entry, "path"));
    step_add(step_result, FINDING_EPHEMERAL, json_texts(paths));
}
