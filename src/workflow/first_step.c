#include "workflow/first_step.h"

#include "judge/concern.h"
#include "judge/unconfined.h"
#include "model/id.h"

static void add_best_cure(Remedies *remedies, Dialect dialect, const CheckResult *check) {
    Remedies found = remedies_for(dialect, check, check->observed == OBSERVED_BLOCKED);
    if (found.count)
        LIST_ADD(*remedies, found.items[0]);
}

static Remedies remedies_for_concern(Dialect dialect, const Concern *concern) {
    Remedies remedies = {0};
    if (!concern->lead)
        return remedies_for_absence(dialect, concern->absence);
    const CheckResult *lead = concern->lead->check;
    if (!result_is_answer(lead) || concern->lead->fails == CAUSE_STRICT ||
        id_is_allow_rule(lead->id))
        return remedies;
    if (!concern->secrets.count)
        add_best_cure(&remedies, dialect, lead);
    EACH (secret, concern->secrets)
        add_best_cure(&remedies, dialect, *secret);
    return remedies;
}

static Remedies first_remedies(const Settings *settings, const JudgedRun *run,
                               const json_t *own_things) {
    if (run->snapshot->settings.next_step.code || snapshot_is_unconfined(run->snapshot))
        return remedies_for_causes(settings, run);
    Concerns concerns = concerns_of(run, own_things);
    return concerns.count ? remedies_for_concern(settings->dialect, concerns.items) : (Remedies){0};
}

const char *first_step_diff(const Settings *settings, const JudgedRun *run,
                            const json_t *own_things) {
    CureDialect dialect;
    if (!run->fails || !settings || !draft_can_edit(settings->dialect) ||
        !cure_dialect_of_target(run->snapshot->target, &dialect) ||
        dialect != cure_dialect(settings->dialect) || !draft_start(settings).users)
        return NULL;
    Remedies remedies = first_remedies(settings, run, own_things);
    const char *diff = trial_of(&(Patient){.settings = settings}, remedies).diff;
    return str_empty(diff) ? NULL : str_copy_n(diff, strlen(diff) - 1); // less its last newline
}
