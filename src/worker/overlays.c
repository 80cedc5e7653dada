#include "worker/overlays.h"

#include "base/path.h"
#include "worker/mounts.h"

enum { MOST_NAMES = 500000 };

uint32_t file_likeness(const OsFileInfo *info) {
    const int64_t facts[] = {(int64_t)info->size, info->written_ns};
    return (uint32_t)bytes_hash(facts, sizeof facts) | 1;
}

void overlays_add(Overlays *overlays, const OsMount *overlay) {
    LIST_ADD(overlays->mounts, *overlay);
}

// What can't be entered shows nothing. What merely can't be listed may.
static void note_failure(Overlays *overlays, const char *path, int result) {
    OsFileInfo info;
    bool is_shut = result == -EACCES && os_stat(str_format("%s/.", path), &info) == -EACCES;
    overlays->is_cut_short |= result < 0 && result != -ENOENT && !is_shut;
}

// True for a folder.
static bool look_at(Overlays *overlays, const char *path) {
    OsFileInfo info;
    int result = os_stat_link(path, &info);
    note_failure(overlays, path, result);
    json_t *alike = result == 0 && info.kind == OS_FILE
                        ? json_object_get(overlays->found, str_number(file_likeness(&info)))
                        : NULL;
    if (alike)
        json_array_append_new(alike, json_string_nocheck(path));
    return result == 0 && info.kind == OS_FOLDER;
}

static void look_in(Overlays *overlays, const char *folder, Strings *folders) {
    Strings names = {0};
    note_failure(overlays, folder, os_list_folder(folder, &names));
    overlays->names_seen += names.count;
    EACH (name, names)
        if (look_at(overlays, path_join(folder, *name)))
            LIST_ADD(*folders, path_join(folder, *name));
}

static json_t *wanted_by(const Plan *plan) {
    json_t *wanted = json_object();
    EACH (attempt, plan->attempts)
        if (attempt->likeness)
            json_put(wanted, str_number(attempt->likeness), json_array());
    return wanted;
}

void overlays_search(Overlays *overlays, const OsMount *overlay, const OsMounts *all,
                     const Plan *plan) {
    overlays_add(overlays, overlay);
    overlays->found = overlays->found ? overlays->found : wanted_by(plan);
    if (json_object_size(overlays->found) == 0 || !look_at(overlays, overlay->target))
        return;
    Strings folders = STRINGS(overlay->target);
    for (size_t next = 0; next < folders.count && overlays->names_seen <= MOST_NAMES; next++) {
        const OsMount *serving = mount_serving(all, folders.items[next]);
        if (serving && str_eq(serving->target, overlay->target))
            look_in(overlays, folders.items[next], &folders);
    }
    overlays->is_cut_short |= overlays->names_seen > MOST_NAMES;
}

// A layer is some folder above the file, which is then at the rest of its path.
Strings overlay_paths(const Overlays *overlays, const char *path, uint32_t likeness) {
    Strings paths = json_get_texts(overlays->found, str_number(likeness));
    EACH (overlay, overlays->mounts)
        for (const char *end = path; (end = strchr(end, '/')); end++)
            LIST_ADD(paths, path_join(overlay->target, end + 1));
    return paths;
}
