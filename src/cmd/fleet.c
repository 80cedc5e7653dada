#include "report/fleet.h"

#include "cmd/deliver.h"
#include "os/os.h"
#include "store/fleet_folder.h"
#include "store/policy_file.h"
#include "target/target.h"

enum { USUAL_MAX_AGE = 7, LONGEST_MAX_AGE = 36500 };

static const Option options[] = {
    {"policy", "FILE"},
    {"roster", "FILE"},
    {"max-age", "DAYS"},
    {"all"},
    {"format", "table|md|json|csv|junit|html"},
    {"out", "FILE", OPTION_REPEATS},
    {"exit-zero"},
    {0},
};

static bool read_max_age(const Args *args, int *days, Error *error) {
    const char *value = args_value(args, "max-age");
    int64_t number = USUAL_MAX_AGE;
    if (value && !str_to_int(value, 1, LONGEST_MAX_AGE, &number))
        return FAIL(error, "fleet.bad_max_age", "value", value, "limit",
                    str_number(LONGEST_MAX_AGE));
    *days = (int)number;
    return true;
}

static Strings sandbox_names(void) {
    Strings names = {0};
    Targets targets = all_targets();
    EACH (target, targets)
        STRINGS_ADD(&names, (*target)->kind != TARGET_AGENT ? (*target)->name : NULL);
    return names;
}

static Status show_fleet(const Args *args, Error *error) {
    Policy policy;
    Strings roster = {0};
    FleetFiles files = {0};
    Fleet fleet = {args->operands.items[0], os_utc_now(), &policy,
                   .shows_all = args_has(args, "all"), .sandboxes = sandbox_names()};
    if (!read_max_age(args, &fleet.max_age_days, error) ||
        !policy_load(args_value(args, "policy"), &policy, error) ||
        (args_has(args, "roster") && !roster_load(args_value(args, "roster"), &roster, error)) ||
        !fleet_folder_read(&fleet, args_values(args, "out"), &files, error))
        return STATUS_UNUSABLE;
    if (!files.reports.count && !files.damaged.count && !roster.count)
        return status_of(FAIL(error, "fleet.no_reports", "folder", fleet.folder));
    judge_fleet(&fleet, files, roster);
    if (!deliver(args, fleet_formats, &fleet, error))
        return STATUS_UNUSABLE;
    return fleet_passes(&fleet) || args_has(args, "exit-zero") ? STATUS_OK : STATUS_FAILED;
}

const Command fleet_command = {"fleet", "DIR", 1, 1, {options}, show_fleet};
