#include "model/snapshot.h"

#include "base/msg.h"

static const char *const observed_names[OBSERVED_COUNT] = {"allowed", "blocked", "n/a", "error",
                                                           "asks"};
static const char *const expect_names[EXPECT_COUNT] = {"info", "block", "allow", "ask"};

const char *observed_name(Observed observed) { return observed_names[observed]; }

const char *na_kind_name(NaKind kind) {
    return (const char *const[]){NULL, "nothing_to_block", "not_tried", "cannot_tell"}[kind];
}

const char *expect_name(Expect expect) { return expect_names[expect]; }

bool expect_from_name(const char *name, Expect *expect) {
    EACH_ROW (known, expect_names)
        if (str_eq_fold(*known, name)) {
            *expect = (Expect)(known - expect_names);
            return true;
        }
    return false;
}

bool result_is_answer(const CheckResult *check) {
    return check->observed != OBSERVED_NA && check->observed != OBSERVED_ERROR;
}

int result_openness(const CheckResult *check) {
    return check->observed == OBSERVED_BLOCKED ? 0 : check->observed == OBSERVED_ASKS ? 1 : 2;
}

bool result_is_doubt(const CheckResult *check) {
    if (check->observed != OBSERVED_NA)
        return check->observed == OBSERVED_ERROR;
    return check->na_kind != NA_NOTHING_TO_BLOCK && check->na_kind != NA_NOT_TRIED;
}

CheckIndex check_index(const Snapshot *snapshot) {
    CheckIndex index = {snapshot, json_object()};
    EACH (check, snapshot->checks)
        json_object_set_nocheck(index.positions, check->id,
                                json_integer(check - snapshot->checks.items));
    return index;
}

const CheckResult *check_index_find(CheckIndex index, const char *id) {
    const json_t *position = json_object_get(index.positions, id);
    return position ? &index.snapshot->checks.items[json_integer_value(position)] : NULL;
}

CheckResult *snapshot_find(const Snapshot *snapshot, const char *id) {
    EACH (check, snapshot->checks)
        if (str_eq(check->id, id))
            return check;
    return NULL;
}

#define FIELD(name) \
    { #name, offsetof(Snapshot, name) }
const SnapshotField snapshot_fields[] = {
    FIELD(created),
    FIELD(target),
    FIELD(agent_version),
    FIELD(engine_version),
    FIELD(os),
    FIELD(arch),
    FIELD(policy_hash),
    FIELD(settings_fingerprint),
    FIELD(note),
    FIELD(note_code),
    FIELD(tool_version),
    FIELD(kernel),
    FIELD(os_release),
    FIELD(sandbox),
    FIELD(claim),
    FIELD(warning),
    FIELD(home),
    FIELD(home_reason),
    FIELD(project),
    FIELD(command),
    FIELD(label),
    {0},
};

const char *snapshot_field(const Snapshot *snapshot, const char *key) {
    for (const SnapshotField *field = snapshot_fields; field->key; field++)
        if (str_eq(field->key, key))
            return *(const char *const *)((const char *)snapshot + field->offset);
    return NULL;
}
