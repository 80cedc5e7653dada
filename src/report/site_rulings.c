#include "report/site_rulings.h"

#include "report/site_parts.h"
#include "report/wording.h"

static Strings policy_notes(const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    const char *change = change_name(ruling->change);
    return STRINGS(
        MSG(str_format("site.expect.%s", expect_name(ruling->expect))),
        check->observed == OBSERVED_NA
            ? MSG(str_format("site.na.%s", str_or(na_kind_name(check->na_kind), "cannot_tell")))
            : NULL,
        change ? MSG("site.since_baseline", "change", MSG(str_format("change.%s", change))) : NULL);
}

// The policy decides the cure of what fails. What it only reports is open by the user's choice.
static Ref ruling_value(Pool *pool, const JudgedRun *run, const Ruling *ruling) {
    const CheckResult *result = ruling->check;
    Strings notes = policy_notes(ruling);
    strings_extend(&notes, ruling_remarks(msg_language(), run, ruling));
    Observed unwanted = site_category(result->id, result->category) == CATEGORY_MUST_WORK
                            ? OBSERVED_BLOCKED
                            : OBSERVED_ALLOWED;
    const char *cure = ruling->verdict == VERDICT_INFO && result->observed == unwanted
                           ? result_cure(msg_language(), result, run->snapshot->target)
                           : ruling_cure(msg_language(), run, ruling);
    MatrixCheck check = matrix_check_of(result, true);
    const char *tone =
        site_tone(ruling->fails, ruling->is_waived || verdict_is_failure(ruling->verdict),
                  ruling->verdict == VERDICT_PASS);
    return POOL_RECORD(pool, {"check", site_check(pool, &check, site_words(pool, check.id, cure))},
                       {"verdict", pool_text(pool, verdict_name(ruling->verdict))},
                       {"tone", pool_text(pool, tone)}, {"notes", pool_texts(pool, notes)});
}

Ref site_sections(Pool *pool, const JudgedRun *run) {
    Refs sections = {0}, rulings = {0};
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        EACH (ruling, run->rulings)
            if (site_category(ruling->check->id, ruling->check->category) == category)
                LIST_ADD(rulings, ruling_value(pool, run, ruling));
        if (rulings.count)
            LIST_ADD(sections,
                     POOL_RECORD(pool, {"category", pool_text(pool, category_name(category))},
                                 {"rulings", pool_take(pool, &rulings)}));
    }
    return pool_take(pool, &sections);
}
