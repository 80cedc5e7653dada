#include "judge/scan_mounts.h"

#include "base/path.h"

Reach mount_reach(const json_t *mount) {
    const json_t *read_only = json_object_get(mount, "read_only");
    if (!read_only)
        return REACH_MOUNTED;
    return json_is_true(read_only) ? REACH_READ_ONLY : REACH_READ_WRITE;
}

static bool is_same_file_system(const json_t *a, const json_t *b) {
    return json_integer_value(json_object_get(a, "device")) ==
               json_integer_value(json_object_get(b, "device")) &&
           str_eq(json_text_in(a, "source"), json_text_in(b, "source")) &&
           str_eq(json_text_in(a, "type"), json_text_in(b, "type"));
}

// The innermost mount on the way to a path, or NULL.
static const json_t *mount_at(const json_t *mounts, const char *path) {
    const json_t *found = NULL, *mount;
    size_t index;
    json_array_foreach (mounts, index, mount)
        if (path_within(path, json_text_in(mount, "target")) &&
            strlen(json_text_in(mount, "target")) >= strlen(json_text_in(found, "target")))
            found = mount;
    return found;
}

// Only the root is known to be a whole file system.
static Reach reach_without_details(const ScanReport *report, const json_t *mount) {
    const char *whole =
        str_format("%s -> / (%s)", json_text_in(mount, "source"), json_text_in(mount, "type"));
    return json_has_text(scan_report_value(report, FINDING_MOUNTS), whole) ? REACH_MOUNTED
                                                                           : REACH_NONE;
}

Reach scan_mount_reach(const ScanReport *report, const Exposure *mount) {
    if (mount->reach == REACH_MOUNTED)
        return reach_without_details(report, mount->detail);
    const json_t *mounts = json_object_get(report->details, "mounts"), *own;
    Reach most = REACH_NONE;
    size_t index;
    json_array_foreach (mounts, index, own) {
        const char *rest =
            path_within(json_text_in(mount->detail, "folder"), json_text_in(own, "folder"));
        if (rest && mount_reach(own) > most && is_same_file_system(own, mount->detail) &&
            mount_at(mounts, path_join(json_text_in(own, "target"), rest)) == own)
            most = mount_reach(own);
    }
    return most;
}

// Under /dev, /proc and /sys lie the kernel's own mounts, which a report leaves out.
const json_t *mount_masked_by(const json_t *mounts, const json_t *mask) {
    const char *target = json_text_in(mask, "target");
    const json_t *beneath = mount_at(mounts, path_parent(target));
    const char *rest = beneath ? path_within(target, json_text_in(beneath, "target")) : NULL;
    if (!rest || str_eq(json_text_in(beneath, "storage"), "private_memory") ||
        path_within(target, "/dev") || path_within(target, "/proc") || path_within(target, "/sys"))
        return NULL;
    json_t *masked = json_deep_copy(beneath);
    json_put_text(masked, "target", target);
    json_put_text(masked, "folder", path_join(json_text_in(beneath, "folder"), rest));
    return masked;
}
