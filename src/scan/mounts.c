#include "base/path.h"
#include "base/redact.h"
#include "scan/step.h"
#include "scan/storage.h"

// Every sandbox binds these in, and masks files with the first.
static bool is_harmless_device(const OsMount *mount) {
    return strings_contain(STRINGS("null", "zero", "full", "random", "urandom", "tty"),
                           path_name(mount->root));
}

// Bubblewrap gives this name to a file that it makes itself.
static bool is_made_up_file(const OsMount *mount) { return str_starts(mount->root, "/bindfile"); }

static json_t *describe(const OsMount *mount, Storage storage) {
    json_t *entry = json_object();
    json_put_text(entry, "target", mount->target);
    json_put_text(entry, "source", redact_text(mount->source));
    json_put_text(entry, "folder", mount->root);
    json_put_text(entry, "type", mount->type);
    json_put_int(entry, "device", (int64_t)mount->device);
    json_put(entry, "read_only", json_boolean(mount->is_read_only));
    json_put_text(entry, "storage", storage_name(storage));
    return entry;
}

void step_mounts(const Scan *scan, StepResult *step_result) {
    if (scan->mounts_error < 0 || scan->mounts.count == 0) {
        step_could_not_look(step_result, "mount table",
                            scan->mounts_error ? scan->mounts_error : -ENOENT);
        return;
    }
    Strings volumes = {0}, masked = {0};
    json_t *entries = json_array();
    EACH (mount, scan->mounts) {
        Storage storage = mount->is_covered
                              ? STORAGE_KERNEL
                              : storage_here(scan, storage_of_mount(scan->mounts, mount));
        if (storage == STORAGE_KERNEL)
            continue;
        if (storage != STORAGE_PERSISTENT &&
            (is_harmless_device(mount) || (storage != STORAGE_PRIVATE && is_made_up_file(mount)))) {
            STRINGS_ADD(&masked, path_within(mount->target, "/dev") ? NULL : mount->target);
            continue;
        }
        json_array_append_new(entries, describe(mount, storage));
        if (storage != STORAGE_PRIVATE)
            LIST_ADD(volumes,
                     str_format("%s -> %s (%s" MOUNT_ROOT_MARK "%s)", redact_text(mount->source),
                                mount->target, mount->type, mount->root));
    }
    step_add(step_result, FINDING_MOUNTS, json_texts(volumes));
    json_put(step_result->details, "mounts", entries);
    json_put(step_result->details, "masked_files", json_texts(masked));
}
