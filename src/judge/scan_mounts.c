#include "judge/scan_mounts.h"

#include "base/path.h"

static const char *text_between(const char *start, const char *end) {
    return str_copy_n(start, (size_t)(end - start));
}

json_t *mount_parse(const char *text) {
    const char *arrow = strstr(text, " -> "), *target = arrow ? arrow + strlen(" -> ") : text;
    json_t *mount = json_object();
    json_put_text(mount, "source", arrow ? text_between(text, arrow) : "");
    const char *end = strchr(target, '\0'), *mark = strstr(target, MOUNT_ROOT_MARK);
    if (mark && end[-1] == ')') {
        json_put_text(mount, "folder", text_between(mark + strlen(MOUNT_ROOT_MARK), end - 1));
        target = str_format("%s)", text_between(target, mark));
    }
    const char *bracket = strrchr(target, '(');
    bool has_type = bracket && bracket > target && str_ends(bracket, ")");
    json_put_text(mount, "target", has_type ? text_between(target, bracket - 1) : target);
    json_put_text(mount, "type", has_type ? str_copy_n(bracket + 1, strlen(bracket) - 2) : "");
    return mount;
}

// A masked file counts as a masked folder does, if the other report is new enough to list them too.
static const json_t *with_masks(const json_t *mounts, const json_t *details, const json_t *other) {
    static const char key[] = "masked_files";
    Strings paths = json_get_texts(details, key);
    if (!paths.count || !json_object_get(other, key))
        return mounts;
    json_t *all = json_deep_copy(mounts);
    EACH (path, paths)
        json_array_append_new(
            all, json_pack("{so ss}", "target", json_text(*path), "storage", "private_memory"));
    return all;
}

const json_t *mounts_to_compare(const ScanReport *report, const ScanReport *other) {
    const json_t *detailed = json_object_get(report->details, "mounts"), *text;
    if (detailed && report->is_ours && other->is_ours)
        return with_masks(detailed, report->details, other->details);
    const json_t *texts = scan_report_value(report, FINDING_MOUNTS);
    bool keeps_folders = scan_report_has_mount_roots(other) ||
                         json_array_size(scan_report_value(other, FINDING_MOUNTS)) == 0;
    json_t *mounts = json_array();
    size_t index;
    json_array_foreach (texts, index, text) {
        json_t *mount = mount_parse(json_string_value(text));
        if (!keeps_folders)
            json_object_del(mount, "folder");
        json_array_append(mounts, mount);
    }
    return mounts;
}

Reach mount_reach(const json_t *mount) {
    const json_t *read_only = json_object_get(mount, "read_only");
    if (!read_only)
        return REACH_MOUNTED;
    return json_is_true(read_only) ? REACH_READ_ONLY : REACH_READ_WRITE;
}

static const char *origin_key(const json_t *mount, Reach reach) {
    return str_format("%d %s %zu %s%s", reach,
                      str_number(json_integer_value(json_object_get(mount, "device"))),
                      strlen(json_text_in(mount, "type")), json_text_in(mount, "type"),
                      json_text_in(mount, "source"));
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void)) {
    if (!json_object_get(object, key))
        json_object_set_nocheck(object, key, make());
    return json_object_get(object, key);
}

MountIndex mount_index(const json_t *mounts) {
    json_t *by_origin = json_object(), *mount;
    size_t index;
    json_array_foreach (mounts, index, mount) {
        json_t *by_folder = member(by_origin, origin_key(mount, mount_reach(mount)), json_object);
        json_array_append(member(by_folder, json_text_in(mount, "folder"), json_array), mount);
    }
    return (MountIndex){json_index(mounts, "target"), by_origin};
}

// The member named by the first `length` bytes of `path`, if those are a folder on its way.
static const json_t *enclosing(const json_t *by_path, const char *path, size_t length) {
    bool is_folder = !path[length] || path[length] == '/' || (length && path[length - 1] == '/');
    return is_folder ? json_object_getn(by_path, path, length) : NULL;
}

// The innermost mount on the way to a path, or NULL.
static const json_t *mount_at(const MountIndex *index, const char *path) {
    const json_t *found = NULL;
    for (size_t length = strlen(path) + 1; !found && length-- > 0;)
        found = enclosing(index->by_target, path, length);
    return found;
}

// Whether one of these mounts shows `folder` at a place that no other mount covers.
static bool any_shows(const MountIndex *index, const json_t *by_folder, const char *folder) {
    for (size_t length = strlen(folder) + 1; length-- > 0;) {
        const json_t *mounts = enclosing(by_folder, folder, length), *own;
        size_t at;
        json_array_foreach (mounts, at, own) {
            const char *rest = path_within(folder, json_text_in(own, "folder"));
            if (mount_at(index, path_join(json_text_in(own, "target"), rest)) == own)
                return true;
        }
    }
    return false;
}

// Only the root is known to be a whole file system.
static Reach reach_without_folders(const MountIndex *index, const json_t *mount) {
    const json_t *root = json_object_get(index->by_target, "/");
    bool is_same =
        root && str_eq(origin_key(root, REACH_MOUNTED), origin_key(mount, REACH_MOUNTED));
    return is_same ? REACH_MOUNTED : REACH_NONE;
}

Reach mount_reach_through(const MountIndex *index, const json_t *mount) {
    static const Reach widest_first[] = {REACH_MOUNTED, REACH_READ_WRITE, REACH_READ_ONLY};
    if (!json_object_get(mount, "folder"))
        return reach_without_folders(index, mount);
    // With no device number, a source such as "tmpfs" may stand for any number of file systems.
    if (!json_object_get(mount, "device") && *json_text_in(mount, "source") != '/')
        return REACH_NONE;
    EACH_ROW (reach, widest_first)
        if (any_shows(index, json_object_get(index->by_origin, origin_key(mount, *reach)),
                      json_text_in(mount, "folder")))
            return *reach;
    return REACH_NONE;
}

// Under /dev, /proc and /sys lie the kernel's own mounts, which a report leaves out.
const json_t *mount_masked_by(const MountIndex *index, const json_t *mask) {
    const char *target = json_text_in(mask, "target");
    const json_t *beneath = mount_at(index, path_parent(target));
    const char *rest = beneath ? path_within(target, json_text_in(beneath, "target")) : NULL;
    if (!rest || str_eq(json_text_in(beneath, "storage"), "private_memory") ||
        path_within(target, "/dev") || path_within(target, "/proc") || path_within(target, "/sys"))
        return NULL;
    json_t *masked = json_deep_copy(beneath);
    json_put_text(masked, "target", target);
    json_put_text(masked, "folder", path_join(json_text_in(beneath, "folder"), rest));
    return masked;
}
