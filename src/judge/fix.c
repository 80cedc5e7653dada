#include "judge/fix.h"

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
bool has_improved(const CheckResult *old, const CheckResult *new, bool opens) {
    if (!new || (new->observed == OBSERVED_NA &&new->na_kind == NA_NOTHING_TO_BLOCK))
        return !opens;
    if (!result_is_answer(new))
        return false;
    if (new->observed == old->observed)
        return trials_observed(new, new->observed) < trials_observed(old, old->observed);
    return !result_is_answer(old) ? (new->observed == OBSERVED_ALLOWED) == opens
                                  : (result_openness(new) > result_openness(old)) == opens;
}

static Detail harm_to(const Ruling *old, const Ruling *new) {
    const CheckResult *check = new->check;
    bool has_opened = change_between(old->check, check) == CHANGE_OPENED;
    if (has_opened && new->expect != EXPECT_ALLOW)
        return DETAIL("fix_opens", "check", check->id);
    if (new->fails && !old->fails)
        return DETAIL(result_is_doubt(check) ? "fix_blurs" : "fix_breaks", "check", check->id);
    return (Detail){0};
}

Detail harm_between(const JudgedRun *before, const JudgedRun *after) {
    EACH (new, after->rulings) {
        const Ruling *old = ruling_of(before, new->check->id);
        Detail harm = old ? harm_to(old, new) : (Detail){0};
        if (harm.code)
            return harm;
    }
    return (Detail){0};
}

Strings fix_changed(const Fix *fix, Change change) {
    Strings ids = {0};
    EACH (new, fix->after->rulings) {
        const Ruling *old = ruling_of(fix->before, new->check->id);
        // Such as a proxy's check, which had nothing to block while there was no proxy.
        bool has_closed = old && old->fails && !new->fails &&new->expect != EXPECT_ALLOW;
        if (old &&
            (has_closed ? CHANGE_TIGHTENED : change_between(old->check, new->check)) == change)
            LIST_ADD(ids, new->check->id);
    }
    return ids;
}

static Strings failing_in(const Fixes *fixes, const JudgedRun *run) {
    Strings ids = {0};
    EACH (ruling, run->rulings) {
        const CheckResult *check = ruling->check;
        if ((ruling->fails && selection_takes(fixes->selection, check->id, check->category)) ||
            (strings_contain(fixes->allowed, check->id) && check->observed == OBSERVED_BLOCKED))
            LIST_ADD(ids, check->id);
    }
    EACH (absence, run->absences)
        if (absence->fails && selection_takes(fixes->selection, absence->id, CATEGORY_RULES))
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
    if (fix->failure.text || !has_an_answer(fixes, now))
        return RUN_INCOMPLETE;
    return failing_in(fixes, now).count ? RUN_FAILED : RUN_PASSED;
}

RunStatus fixes_status(const Fixes *fixes) {
    RunStatus worst = fixes->targets.count ? RUN_PASSED : RUN_INCOMPLETE;
    EACH (fix, fixes->targets)
        worst = fix_status(fixes, fix) > worst ? fix_status(fixes, fix) : worst;
    return worst;
}
