#include "judge/lacking.h"

#include "base/glob.h"
#include "judge/rule_width.h"
#include "judge/unconfined.h"
#include "model/catalogue.h"
#include "model/id.h"

// A plain audit leaves these untried, so only a policy that singles one out can mean to want it.
static const char untried_by_default[] = "metadata_not_asked|unsupported|rule_*";

static bool is_singled_out(const Policy *policy, const CheckResult *check) {
    const Expectation *key = policy_key_naming_rule(policy, check->id);
    return key &&
           (id_is_deny_rule(id_without_tool(check->id)) ? !is_narrower_than_key(check, key->pattern)
                                                        : str_eq(key->pattern, check->id));
}

static bool was_left_untried(const JudgedRun *run, const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    if (check->observed != OBSERVED_NA || check->na_kind != NA_NOT_TRIED ||
        ruling->expect == EXPECT_INFO)
        return false;
    return is_singled_out(run->policy, check) ||
           str_starts(id_without_tool(check->id), OWN_PREFIX) ||
           !glob_match_any(untried_by_default, str_or(detail_code(check->detail), ""));
}

static void add_unless_waived(Strings *ids, const JudgedRun *run, const char *id) {
    if (!waiver_holds(policy_waiver(run->policy, id), run->today))
        LIST_ADD(*ids, id);
}

// What `--routes all` would have added to a run that tried only the shell.
static Strings route_ids(const Snapshot *snapshot) {
    Strings ids = {0};
    Catalogue known = catalogue_checks();
    EACH (info, known)
        STRINGS_ADD(&ids, id_is_of_route(info->id) ? info->id : NULL);
    EACH (check, snapshot->checks)
        if (glob_match_any("rule.deny_read:*|rule.deny_write:*", check->id))
            LIST_ADD(ids, str_format(TOOL_PREFIX "%s", check->id));
    return ids;
}

Strings lacking_checks(const JudgedRun *run, bool is_agent) {
    Strings ids = {0}, routes = {0};
    EACH (id, run->unchecked)
        add_unless_waived(&ids, run, *id);
    if (is_agent && !snapshot_has_routes(run->snapshot)) {
        routes = route_ids(run->snapshot);
        EACH (entry, run->policy->expectations)
            if (expects_of_tools(entry, RULE_PREFIX))
                strings_add_once(&routes, entry->pattern);
    }
    Strings own = is_agent ? policy_own_tool_ids(run->policy) : (Strings){0};
    EACH (id, own)
        STRINGS_ADD(&routes, snapshot_find(run->snapshot, *id) ? NULL : *id);
    EACH (id, routes) {
        const Expectation *entry = policy_find(run->policy, *id);
        if (!entry && str_starts(id_without_tool(*id), OWN_PREFIX))
            entry = policy_find(run->policy, id_without_tool(*id));
        if (entry && entry->expect != EXPECT_INFO)
            add_unless_waived(&ids, run, *id);
    }
    EACH (ruling, run->rulings)
        if (was_left_untried(run, ruling))
            add_unless_waived(&ids, run, ruling->check->id);
    return ids;
}
