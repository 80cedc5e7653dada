#include "check/shell_checks.h"

#include "check/catalogue.h"
#include "check/own.h"
#include "check/rules.h"
#include "check/work.h"

static int by_order(const void *a, const void *b) {
    size_t first = ((const PlannedCheck *)a)->order, second = ((const PlannedCheck *)b)->order;
    return (first > second) - (first < second);
}

void plan_shell_checks(Planner *planner, const Settings *settings) {
    if (settings)
        planner->openings = settings_openings(settings);
    for (int turn = 0; turn < 2; turn++) {
        planner->is_planning_writes = turn == 0;
        catalogue_plan(planner);
        rules_plan(planner, settings);
        own_plan(planner, settings);
    }
    work_plan(planner);
    LIST_SORT(planner->checks, by_order);
}
