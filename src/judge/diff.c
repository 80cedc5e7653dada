#include "judge/diff.h"

const char *change_name(Change change) {
    static const char *const names[CHANGE_COUNT] = {NULL,      "opened", "tightened",
                                                    "changed", "new",    "dropped"};
    return names[change];
}

static Change change_between(const CheckResult *old, const CheckResult *new) {
    if (!old || !new)
        return old ? CHANGE_DROPPED : CHANGE_NEW;
    if (old->observed == OBSERVED_BLOCKED && new->observed == OBSERVED_ALLOWED)
        return CHANGE_OPENED;
    if (old->observed == OBSERVED_ALLOWED && new->observed == OBSERVED_BLOCKED)
        return CHANGE_TIGHTENED;
    return old->observed == new->observed ? CHANGE_NONE : CHANGE_CHANGED;
}

static void add_change(Diff *diff, const char *id, const CheckResult *old, const CheckResult *new) {
    bool lost_coverage =
        old && old->observed == OBSERVED_BLOCKED && (!new || new->observed == OBSERVED_NA);
    LIST_ADD(diff->checks, (CheckChange){id, old, new, change_between(old, new), lost_coverage});
    diff->counts[LIST_LAST(diff->checks)->change]++;
}

static void compare_keys(Diff *diff) {
    static const char *const fields[] = {"target", "agent_version", "engine_version",      "os",
                                         "arch",   "policy_hash",   "settings_fingerprint"};
    EACH_ROW (field, fields) {
        KeyDifference key = {*field, snapshot_field(diff->old, *field),
                             snapshot_field(diff->new, *field)};
        if (!str_eq(key.old, key.new))
            LIST_ADD(diff->key_differences, key);
    }
}

Diff diff_snapshots(const Snapshot *old, const Snapshot *new, bool is_strict) {
    Diff diff = {.old = old, .new = new, .is_strict = is_strict};
    EACH (check, new->checks)
        add_change(&diff, check->id, snapshot_find(old, check->id), check);
    EACH (check, old->checks)
        if (!snapshot_find(new, check->id))
            add_change(&diff, check->id, check, NULL);
    compare_keys(&diff);
    return diff;
}

bool change_fails_strictly(Change change) { return change != CHANGE_NONE && change != CHANGE_NEW; }

bool diff_fails_on(const Diff *diff, Change change) {
    return change == CHANGE_OPENED || (diff->is_strict && change_fails_strictly(change));
}

bool diff_fails(const Diff *diff) {
    EACH (check, diff->checks)
        if (diff_fails_on(diff, check->change))
            return true;
    return false;
}
