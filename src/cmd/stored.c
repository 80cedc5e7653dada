#include "cmd/stored.h"

#include <ctype.h>

#include "base/embedded.h"
#include "base/path.h"
#include "check/catalogue.h"
#include "io/output.h"
#include "store/policy_file.h"
#include "store/snapshot_file.h"

bool snapshot_of_input(const Input *input, const json_t *json, Snapshot *snapshot, Error *error) {
    if (!json_object_get(json, "probes") && !json_object_get(json, "schema"))
        return input_wrong_kind(input, "snapshot", error);
    if (!snapshot_from_json(json, input->name, snapshot, error))
        return false;
    catalogue_annotate(snapshot);
    return true;
}

static bool parse_snapshot(const Input *input, Snapshot *snapshot, Error *error) {
    const json_t *json = input_json(input, "snapshot", error);
    return json && snapshot_of_input(input, json, snapshot, error);
}

bool snapshot_load(const char *path, Snapshot *snapshot, Error *error) {
    Input input;
    return input_read(path, &input, error) && parse_snapshot(&input, snapshot, error);
}

Snapshot snapshot_selected(const Snapshot *snapshot, Selection selection) {
    Snapshot selected = *snapshot;
    memset(&selected.checks, 0, sizeof selected.checks);
    EACH (check, snapshot->checks)
        if (selection_takes(selection, check->id, check->category))
            LIST_ADD(selected.checks, *check);
    return selected;
}

const char *preset_text(const char *name) {
    return embedded_text(str_format("examples/policies/%s.toml", name));
}

bool policy_load(const char *path, Policy *policy, Error *error) {
    Input input = {.name = "recommended", .text = preset_text("recommended")};
    if (path && !input_read(path, &input, error))
        return false;
    if (!strings_contain(STRINGS("policy", "text"), input_kind(&input)))
        return input_wrong_kind(&input, "policy", error);
    return policy_parse(input.text, strlen(input.text), input.name, all_check_ids(), policy, error);
}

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
            parse_snapshot(&input, &baseline->snapshot, error)) ||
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
    const char *text = json_pretty(snapshot_to_json(&kept));
    bool another_run_saved = false;
    if (!(baseline->exists ? output_file(baseline->path, text, error)
                           : output_new_file(baseline->path, text, &another_run_saved, error)))
        return false;
    if (!another_run_saved)
        *remark = baseline->exists ? MSG("baseline.updated", "path", baseline->path)
                                   : MSG("baseline.saved", "path", baseline->path);
    return true;
}
