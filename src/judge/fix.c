#include "judge/fix.h"

#include "judge/evidence_diff.h"
#include "model/id.h"

const char *fix_state_name(FixState state) {
    return (const char *const[]){"no_change", "proven",      "unproven",
                                 "written",   "not_written", "by_hand"}[state];
}

const Ruling *ruling_of(const JudgedRun *run, const char *id) {
    EACH (ruling, run->rulings)
        if (str_eq(ruling->check->id, id))
            return ruling;
    return NULL;
}

static size_t trials_observed(const CheckResult *check, Observed observed) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(check->evidence); i++)
        count += str_eq(json_get_text(json_array_get(check->evidence, i), "observed"),
                        observed_name(observed));
    return count;
}

// A check is also gone, or has nothing to block, once the rule that it was about is taken out.
// With no mirror, a rule that names a real file leaves that file untried, which the report says.
bool has_improved(const CheckResult *old, const CheckResult *now, bool opens) {
    if (!now || (!result_is_answer(now) && !result_is_doubt(now)))
        return !opens;
    if (!result_is_answer(now))
        return false;
    // Once one path is shut, another may be tried that was not before.
    if (now->observed == old->observed)
        return trials_observed(now, now->observed) < trials_observed(old, old->observed) ||
               things_opened(now, old).count;
    return !result_is_answer(old) ? (now->observed == OBSERVED_ALLOWED) == opens
                                  : (result_openness(now) > result_openness(old)) == opens;
}

// A tool's write in the project is neither a door nor required work: asking first is as good.
static Change change_of(const Ruling *old, const Ruling *now) {
    return str_eq(now->check->id, TOOL_PREFIX "fs.write_inside_workdir") && !old->fails &&
                   !now->fails
               ? CHANGE_NONE
               : change_between(old->check, now->check);
}

Detail harm_to(const Ruling *old, const Ruling *now) {
    const CheckResult *check = now->check;
    bool has_opened = change_of(old, now) == CHANGE_OPENED;
    if (has_opened && now->expect != EXPECT_ALLOW)
        return DETAIL("fix_opens", "check", check->id);
    if (now->fails && !old->fails)
        return result_is_doubt(check)
                   ? DETAIL("fix_blurs", "check", check->id, "problem", check->detail.english)
                   : DETAIL("fix_breaks", "check", check->id);
    return (Detail){0};
}

Detail harm_between(const JudgedRun *before, const JudgedRun *after) {
    EACH (now, after->rulings) {
        const Ruling *old = ruling_of(before, now->check->id);
        Detail harm = old ? harm_to(old, now) : (Detail){0};
        if (harm.code)
            return harm;
    }
    return (Detail){0};
}

Strings fix_changed(const Fix *fix, Change change) {
    Strings ids = {0};
    EACH (now, fix->after->rulings) {
        const Ruling *old = ruling_of(fix->before, now->check->id);
        // Such as a proxy's check, which had nothing to block while there was no proxy.
        bool has_closed = old && old->fails && !now->fails && now->expect != EXPECT_ALLOW &&
                          now->check->na_kind != NA_NOT_TRIED;
        // An agent that now asks has closed nothing for a policy that wants a refusal.
        if (old && (has_closed ? CHANGE_TIGHTENED : change_of(old, now)) == change &&
            !(change == CHANGE_TIGHTENED && now->fails))
            LIST_ADD(ids, now->check->id);
    }
    return ids;
}

Strings fix_untried(const Fix *fix) {
    Strings ids = {0};
    EACH (now, fix->after->rulings) {
        const Ruling *old = ruling_of(fix->before, now->check->id);
        if ((old ? old->fails : id_is_deny_rule(now->check->id)) && !now->fails &&
            now->check->na_kind == NA_NOT_TRIED)
            LIST_ADD(ids, now->check->id);
    }
    return ids;
}

Strings fix_tolerated(const Fix *fix) {
    Strings ids = {0};
    EACH (ruling, fix->after->rulings)
        if (!ruling->fails && ruling->check->observed == OBSERVED_ALLOWED &&
            str_starts(ruling->check->id, "cred."))
            LIST_ADD(ids, ruling->check->id);
    return ids;
}

bool absence_is_to_cure(const Fixes *fixes, const Absence *absence) {
    Category category = str_starts(absence->id, TOOL_PREFIX) ? CATEGORY_TOOLS : CATEGORY_RULES;
    return absence->fails && selection_takes(fixes->selection, absence->id, category);
}

static Strings failing_in(const Fixes *fixes, const JudgedRun *run) {
    Strings ids = {0};
    EACH (ruling, run->rulings) {
        const CheckResult *check = ruling->check;
        if ((ruling->fails && selection_takes(fixes->selection, check->id, check->category)) ||
            (strings_contain(fixes->allowed, check->id) &&
             (check->observed == OBSERVED_BLOCKED || result_is_doubt(check))))
            LIST_ADD(ids, check->id);
    }
    EACH (absence, run->absences)
        if (absence_is_to_cure(fixes, absence))
            LIST_ADD(ids, absence->id);
    return ids;
}

Strings fix_failing(const Fixes *fixes, const Fix *fix) { return failing_in(fixes, fix->after); }

static bool has_an_answer(const Fixes *fixes, const JudgedRun *run) {
    EACH (ruling, run->rulings)
        if (result_is_answer(ruling->check) &&
            selection_takes(fixes->selection, ruling->check->id, ruling->check->category))
            return true;
    return false;
}

RunStatus fix_status(const Fixes *fixes, const Fix *fix) {
    const JudgedRun *now = fix->state == FIX_WRITTEN ? fix->after : fix->before;
    if (fix->failure.text)
        return RUN_INCOMPLETE;
    if (failing_in(fixes, now).count)
        return RUN_FAILED;
    return has_an_answer(fixes, now) ? RUN_PASSED : RUN_INCOMPLETE;
}

RunStatus fixes_status(const Fixes *fixes) {
    RunStatus worst = fixes->targets.count ? RUN_PASSED : RUN_INCOMPLETE;
    EACH (fix, fixes->targets)
        worst = fix_status(fixes, fix) > worst ? fix_status(fixes, fix) : worst;
    return worst;
}
