#include "measure/dropped_files.h"

#include "base/glob.h"
#include "check/route_checks.h"
#include "judge/merge.h"
#include "model/id.h"

bool is_dropped_file(const SettingsAccount *account, const char *name) {
    EACH (file, account->files)
        if (str_eq(file->path, name))
            return file->in_force == IN_FORCE_NO;
    return false;
}

Strings files_awaiting_trust(const SettingsAccount *account) {
    Strings paths = {0};
    EACH (file, account->files)
        STRINGS_ADD(&paths, file->awaits_trust ? file->path : NULL);
    return paths;
}

// One check stands for a rule wherever it is written, so one file that the agent takes is enough.
static void note_rule(json_t *counts, const char *id, Strings files,
                      const SettingsAccount *account) {
    bool is_taken = json_is_true(json_object_get(counts, id));
    EACH (file, files)
        is_taken |= !is_dropped_file(account, *file);
    json_put(counts, id, json_boolean(is_taken));
}

static void mark_ignored_rules(const Settings *settings, Snapshot *snapshot) {
    json_t *counts = json_object();
    EACH (rule, settings->rules)
        note_rule(counts, rule_id(rule), rule->sound_in, &snapshot->settings);
    EACH (rule, settings->grants)
        note_rule(counts, rule_id(rule), rule->sound_in, &snapshot->settings);
    EACH (rule, settings->commands)
        if (rule->effect == COMMAND_DENIED)
            note_rule(counts, command_rule_id(rule), STRINGS(rule->is_ignored ? NULL : rule->file),
                      &snapshot->settings);
    EACH (check, snapshot->checks) {
        const json_t *is_taken = json_object_get(counts, id_without_tool(check->id));
        if (is_taken)
            check->rule.in_force = json_is_true(is_taken) ? IN_FORCE_YES : IN_FORCE_NO;
    }
}

// They are not marked as ignored, since a policy must forbid them in CI too, which trusts nothing.
static void mark_waiting_grants(const Settings *settings, Snapshot *snapshot) {
    Strings untrusted = files_awaiting_trust(&snapshot->settings);
    json_t *is_heeded = json_object();
    EACH (rule, settings->grants)
        EACH (file, rule->sound_in)
            if (!strings_contain(untrusted, *file))
                json_put(is_heeded, rule_id(rule), json_true());
    EACH (check, snapshot->checks)
        if (str_eq(check->detail.code, "rule_is_grant") && check->rule.in_force == IN_FORCE_YES &&
            !json_object_get(is_heeded, check->id))
            check->detail = DETAIL("grant_awaits_trust");
}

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
static void doubt_dropped_switches(const Settings *settings, Snapshot *snapshot) {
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

void account_for_dropped_files(const Settings *settings, Snapshot *snapshot) {
    mark_ignored_rules(settings, snapshot);
    mark_waiting_grants(settings, snapshot);
    doubt_dropped_switches(settings, snapshot);
}
