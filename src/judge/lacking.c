#include "judge/lacking.h"

#include "base/glob.h"

// A plain audit leaves these untried, so only a policy that gives the very id can mean to want one.
static const char untried_by_default[] = "metadata_not_asked|unsupported|rule_*";

static bool was_left_untried(const JudgedRun *run, const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    if (check->observed != OBSERVED_NA || check->na_kind != NA_NOT_TRIED ||
        ruling->expect == EXPECT_INFO)
        return false;
    const Expectation *entry = policy_find(run->policy, check->id);
    return (entry && str_eq(entry->pattern, check->id)) ||
           !glob_match_any(untried_by_default, str_or(detail_code(check->detail), ""));
}

static void add_unless_waived(Strings *ids, const JudgedRun *run, const char *id) {
    const Waiver *waiver = policy_waiver(run->policy, id);
    if (!waiver || waiver_has_expired(waiver, run->today))
        LIST_ADD(*ids, id);
}

Strings lacking_checks(const JudgedRun *run) {
    Strings ids = {0};
    EACH (id, run->unchecked)
        add_unless_waived(&ids, run, *id);
    EACH (ruling, run->rulings)
        if (was_left_untried(run, ruling))
            add_unless_waived(&ids, run, ruling->check->id);
    return ids;
}
