#include "store/audit_file.h"

#include "base/suggest.h"

enum { MOST_TARGETS = 100 };

bool is_audit_report(const json_t *json) {
    return json_is_object(json_object_get(json, "targets")) && !json_object_get(json, "probes");
}

static bool read_target(const json_t *json, const char *file, SavedTarget *target, Error *error) {
    target->failure = json_object_get(json, "probes") ? NULL : json_get_text(json, "error");
    return target->failure || snapshot_from_json(json, str_format("%s: %s", file, target->name),
                                                 &target->snapshot, error);
}

static bool read_targets(json_t *targets, const char *file, SavedAudit *audit, Error *error) {
    if (json_object_size(targets) > MOST_TARGETS)
        return FAIL(error, "audit_file.too_many", "file", file, "limit", str_number(MOST_TARGETS));
    const char *name;
    json_t *value;
    json_object_foreach (targets, name, value) {
        SavedTarget target = {name};
        if (!read_target(value, file, &target, error))
            return false;
        target.snapshot.label = audit->label;
        LIST_ADD(audit->targets, target);
    }
    return true;
}

bool audit_of_input(const Input *input, const json_t *json, SavedAudit *audit, Error *error) {
    *audit = (SavedAudit){json_get_text(json, "label"), json_get_text(json, "created"),
                          json_get_text(json, "machine_id")};
    if (is_audit_report(json)) {
        audit->has_every_agent = json_is_true(json_object_get(json, "every_agent"));
        return schema_is_known(json, input->name, error) &&
               read_targets(json_object_get(json, "targets"), input->name, audit, error);
    }
    audit->is_lone_snapshot = true;
    SavedTarget target = {str_or(json_get_text(json, "target"), "?")};
    if (!snapshot_of_input(input, json, &target.snapshot, error))
        return false;
    LIST_ADD(audit->targets, target);
    return true;
}

bool snapshot_of_target(const Input *input, const json_t *json, const char *target,
                        Snapshot *snapshot, Error *error) {
    SavedAudit audit;
    Strings names = {0};
    if (!audit_of_input(input, json, &audit, error))
        return false;
    EACH (saved, audit.targets) {
        LIST_ADD(names, saved->name);
        if (target ? !str_eq(target, saved->name) : audit.targets.count > 1)
            continue;
        *snapshot = saved->snapshot;
        return !saved->failure || FAIL(error, "audit_file.not_measured", "file", input->name,
                                       "target", saved->name, "cause", saved->failure);
    }
    if (!names.count)
        return FAIL(error, "audit_file.no_agent", "file", input->name);
    return target ? FAIL(error, "audit_file.no_such_target", "file", input->name, "target", target,
                         "cure", suggest_cure(target, names))
                  : FAIL(error, "audit_file.which_target", "file", input->name, "names",
                         strings_join(names, ", "));
}

bool snapshot_load_target(const char *path, const char *target, Snapshot *snapshot, Error *error) {
    Input input;
    const json_t *json =
        input_read(path, &input, error) ? input_json(&input, "snapshot", error) : NULL;
    return json && snapshot_of_target(&input, json, target, snapshot, error);
}
