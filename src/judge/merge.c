#include "judge/merge.h"

// An agent may be given a file only when its routes are tried.
static SettingsAccount merged_account(SettingsAccount earlier, const SettingsAccount *later) {
    SettingsAccount merged = earlier;
    memset(&merged.files, 0, sizeof merged.files);
    for (size_t i = 0; i < earlier.files.count; i++) {
        bool is_news = !earlier.files.items[i].in_force && i < later->files.count &&
                       later->files.items[i].in_force == IN_FORCE_NO;
        LIST_ADD(merged.files, is_news ? later->files.items[i] : earlier.files.items[i]);
    }
    return merged;
}

Snapshot snapshot_merged(const Snapshot *earlier, const Snapshot *later) {
    Snapshot merged = *earlier;
    json_t *numbers = json_object();
    memset(&merged.checks, 0, sizeof merged.checks);
    const Snapshot *const both[] = {earlier, later};
    EACH_ROW (snapshot, both)
        EACH (check, (*snapshot)->checks) {
            const json_t *number = json_object_get(numbers, check->id);
            if (number) {
                merged.checks.items[json_integer_value(number)] = *check;
                continue;
            }
            json_object_set_nocheck(numbers, check->id,
                                    json_integer((json_int_t)merged.checks.count));
            LIST_ADD(merged.checks, *check);
        }
    merged.settings = merged_account(earlier->settings, &later->settings);
    merged.mechanisms = strings_of(earlier->mechanisms.items, earlier->mechanisms.count);
    EACH (mechanism, later->mechanisms)
        strings_add_once(&merged.mechanisms, *mechanism);
    return merged;
}

void snapshot_doubt(Snapshot *snapshot, Strings ids, Detail reason) {
    EACH (check, snapshot->checks)
        if (strings_contain(ids, check->id)) {
            check->observed = OBSERVED_NA;
            check->na_kind = NA_CANNOT_TELL;
            check->how = NULL;
            check->detail = reason;
        }
}
