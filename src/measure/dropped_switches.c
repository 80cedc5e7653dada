#include "measure/dropped_switches.h"

#include "base/glob.h"
#include "judge/merge.h"

// If still on, what the key turns off would start a program or spare a question. A refusal stands.
static void doubt_switch(const SettingsFile *file, const char *key, const char *checks,
                         Snapshot *snapshot) {
    const json_t *value = json_object_get(file->tree, key);
    if (!json_is_true(value) && !json_object_size(value) && !json_array_size(value))
        return;
    EACH (check, snapshot->checks)
        if (glob_match_any(checks, check->id) &&
            (check->observed == OBSERVED_ASKS ||
             (check->na_kind == NA_NOTHING_TO_BLOCK && check->category != CATEGORY_TOOLS)))
            snapshot_doubt(snapshot, STRINGS(check->id),
                           DETAIL("switch_dropped", "file", file->name, "key", key));
}

// Copilot CLI says only of the user's file whether it is in force.
void doubt_dropped_switches(const Settings *settings, Snapshot *snapshot) {
    for (size_t i = 0; i < settings->files.count && i < snapshot->settings.files.count; i++) {
        const SettingsFile *file = &settings->files.items[i];
        InForce in_force = snapshot->settings.files.items[i].in_force;
        if (in_force == IN_FORCE_YES || file->passed_over.code)
            continue;
        if (in_force == IN_FORCE_NO) {
            doubt_switch(file, "disableAllHooks", "unconfined.hook", snapshot);
            doubt_switch(file, "enabledPlugins", "unconfined.hook|unconfined.mcp_server", snapshot);
        }
        if (settings->hides_skill_rules)
            doubt_switch(file, "disabledSkills", "tool.*|unconfined.allow_rule", snapshot);
    }
}
