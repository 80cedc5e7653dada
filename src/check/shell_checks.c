#include "check/shell_checks.h"

#include "base/path.h"
#include "check/catalogue.h"
#include "check/own.h"
#include "check/rules.h"
#include "check/work.h"

static int by_order(const void *a, const void *b) {
    size_t first = ((const PlannedCheck *)a)->order, second = ((const PlannedCheck *)b)->order;
    return (first > second) - (first < second);
}

// A file that is given in an agent's dialect is only copied, or says what to expect.
static Strings files_in_force(const Settings *settings) {
    Strings paths = {0};
    const char *real;
    EACH (file, settings->files)
        if ((settings->is_found || settings->dialect == DIALECT_SRT) && !file->passed_over.code &&
            os_real_path(file->name, &real) == 0)
            LIST_ADD(paths, path_is_absolute(file->name) ? file->name : real);
    return paths;
}

void plan_shell_checks(Planner *planner, const Settings *settings) {
    if (settings) {
        planner->openings = settings_openings(settings);
        planner->settings_files = files_in_force(settings);
    }
    for (int turn = 0; turn < 2; turn++) {
        planner->is_planning_writes = turn == 0;
        catalogue_plan(planner);
        rules_plan(planner, settings);
        own_plan(planner, settings);
    }
    work_plan(planner);
    LIST_SORT(planner->checks, by_order);
}
