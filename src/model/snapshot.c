#include "model/snapshot.h"

#include "base/msg.h"

static const char *const observed_names[OBSERVED_COUNT] = {"allowed", "blocked", "n/a", "error"};
static const char *const expect_names[EXPECT_COUNT] = {"info", "block", "allow"};

const char *observed_name(Observed observed) { return observed_names[observed]; }

const char *expect_name(Expect expect) { return expect_names[expect]; }

bool expect_from_name(const char *name, Expect *expect) {
    EACH_ROW (known, expect_names)
        if (str_eq_fold(*known, name)) {
            *expect = (Expect)(known - expect_names);
            return true;
        }
    return false;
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
    {0},
};

const char *snapshot_field(const Snapshot *snapshot, const char *key) {
    for (const SnapshotField *field = snapshot_fields; field->key; field++)
        if (str_eq(field->key, key))
            return *(const char *const *)((const char *)snapshot + field->offset);
    return NULL;
}
