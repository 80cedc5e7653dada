#include "store/baseline_file.h"

#include <ctype.h>

#include "base/path.h"
#include "io/output.h"
#include "os/os.h"
#include "store/snapshot_file.h"

// A replay's target comes from its file, and so may hold anything.
static const char *baseline_name(const char *target) {
    char *name = str_format("baseline-%.64s.json", target);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("._-", *c))
            *c = '_';
    return name;
}

bool baseline_load(const char *folder, const char *target, Baseline *baseline, Error *error) {
    *baseline = (Baseline){.path = folder ? path_join(folder, baseline_name(target)) : NULL};
    OsFileInfo info;
    if (!folder || os_stat_link(baseline->path, &info) == -ENOENT)
        return true;
    if (os_exists(folder) && !os_is_folder(folder))
        return FAIL(error, "baseline.not_a_folder", "path", folder);
    Input input;
    baseline->exists = true;
    return (input_read_regular(baseline->path, &input, error) &&
            snapshot_parse(&input, &baseline->snapshot, error)) ||
           FAIL(error, "baseline.unreadable", "error", error->text);
}

bool baseline_keep(const Baseline *baseline, const Snapshot *snapshot, Selection selection,
                   bool update, const char **remark, Error *error) {
    if (!baseline->path || (baseline->exists && !update))
        return true;
    Snapshot kept = snapshot_selected(snapshot, (Selection){0});
    EACH (check, baseline->snapshot.checks)
        if (!selection_takes(selection, check->id, check->category))
            LIST_ADD(kept.checks, *check);
    json_t *json = snapshot_to_json(&kept);
    Strings left_out = {0};
    EACH (id, snapshot->left_out)
        STRINGS_ADD(&left_out, snapshot_find(&kept, *id) ? NULL : *id);
    json_put(json, "left_out", left_out.count ? json_texts(left_out) : NULL);
    const char *text = json_pretty(json);
    bool another_run_saved = false;
    if (!(baseline->exists ? output_file(baseline->path, text, error)
                           : output_new_file(baseline->path, text, &another_run_saved, error)))
        return false;
    if (!another_run_saved)
        *remark = baseline->exists ? MSG("baseline.updated", "path", baseline->path)
                                   : MSG("baseline.saved", "path", baseline->path);
    return true;
}
