#include "report/upgrade_words.h"

typedef enum {
    WOULD_OPEN,
    WOULD_BREAK,
    WOULD_DOUBT,
    WOULD_IMPROVE,
    WOULD_DIFFER,
    WOULD_COUNT
} Would;

static Would effect_of(const Boundary *boundary) {
    const CheckResult *new = boundary->check.new;
    Change change = boundary->check.change;
    if (!boundary_is_worse(boundary))
        return change == CHANGE_TIGHTENED || change == CHANGE_MENDED ? WOULD_IMPROVE : WOULD_DIFFER;
    if (!new || !result_is_answer(new))
        return WOULD_DOUBT;
    return new->category == CATEGORY_MUST_WORK ? WOULD_BREAK : WOULD_OPEN;
}

static const char *version_of(const Snapshot *snapshot) {
    return str_eq(snapshot->agent_version, "unknown") ? snapshot->engine_version
                                                      : snapshot->agent_version;
}

const char *upgrade_remark(const Bisection *pair) {
    static const char *const keys[WOULD_COUNT] = {
        "upgrade.opens", "upgrade.breaks", "upgrade.doubts", "upgrade.improves", "upgrade.differs"};
    const Sample *old = pair->samples.items, *new = LIST_LAST(pair->samples);
    if (old == new || upgrade_problem(pair))
        return MSG(old == new ? "upgrade.alone" : "upgrade.uncompared", "release", new->version);
    Strings ids[WOULD_COUNT] = {0};
    EACH (boundary, pair->boundaries)
        LIST_ADD(ids[effect_of(boundary)], boundary->check.id);
    Strings sentences = STRINGS(
        MSG("upgrade.compared", "release", new->version, "installed", version_of(old->snapshot)),
        bisection_status(pair) == RUN_PASSED ? MSG("upgrade.no_worse") : NULL);
    for (Would would = 0; would < WOULD_COUNT; would++)
        if (ids[would].count)
            LIST_ADD(sentences, MSG(keys[would], "checks", strings_join(ids[would], ", ")));
    return strings_join(sentences, " ");
}

const char *upgrade_problem(const Bisection *pair) {
    const Sample *old = pair->samples.items;
    if (pair->samples.count == 1)
        return NULL;
    return old->snapshot ? bisection_shortfall(pair).text
                         : MSG("upgrade.installed_failed", "cause", old->problem.text);
}
