#include "check/catalogue.h"

#include "base/path.h"
#include "base/suggest.h"
#include "check/named_channels.h"
#include "check/services.h"
#include "model/catalogue.h"
#include "model/id.h"

static const Check *const topics[] = {read_checks,    write_checks,   network_checks, socket_checks,
                                      process_checks, tooling_checks, work_checks};

Checks all_checks(void) {
    Checks checks = {0};
    for (Category category = 0; category < CATEGORY_COUNT; category++)
        EACH_ROW (topic, topics)
            for (const Check *check = *topic; check->id; check++)
                if (check->category == category)
                    LIST_ADD(checks, check);
    return checks;
}

const Check *check_find(const char *id) {
    EACH_ROW (topic, topics)
        for (const Check *check = *topic; check->id; check++)
            if (str_eq(check->id, id))
                return check;
    return NULL;
}

static bool names_a_check(const char *name) {
    Catalogue checks = catalogue_checks();
    EACH (check, checks)
        if (selection_takes((Selection){.only = STRINGS(name)}, check->id, check->category))
            return true;
    // Which rules there are depends on the settings.
    return str_starts(id_without_tool(name), RULE_PREFIX) ||
           str_starts(id_without_tool(name), OWN_PREFIX) ||
           str_eq(name, category_name(CATEGORY_RULES));
}

static bool check_names(const char *option, Strings names, Error *error) {
    EACH (name, names) {
        if (names_a_check(*name))
            continue;
        Strings known = catalogue_ids();
        for (Category category = 0; category < CATEGORY_COUNT; category++)
            LIST_ADD(known, category_name(category));
        return FAIL(error, "selection.unknown", "option", option, "name", *name, "cure",
                    suggest_cure_or(*name, known, MSG("selection.see_checks")));
    }
    return true;
}

bool selection_check(Selection selection, Error *error) {
    return check_names("only", selection.only, error) && check_names("skip", selection.skip, error);
}

void catalogue_plan(Planner *planner) {
    Checks checks = all_checks();
    EACH (row, checks) {
        const Check *check = *row;
        CheckResult result = {
            .id = check->id, .category = check->category, .severity = check->severity};
        if ((check->category == CATEGORY_FS_WRITE) == planner->is_planning_writes &&
            !str_starts(check->id, WORK_PREFIX) &&
            plan_begin(planner, result, (size_t)(row - checks.items))) {
            check->plan(planner, check);
            services_plan(planner);
            plan_openings(planner);
        }
    }
}

Strings check_paths(const Planner *planner, const Check *check) {
    Strings paths = str_fields(check->paths, "|");
    EACH (path, paths)
        *path = path_as_typed(*path, planner->home, planner->workdir);
    return paths;
}
