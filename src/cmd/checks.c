#include "check/catalogue.h"
#include "cmd/deliver.h"
#include "report/check_pages.h"

static const Option options[] = {
    {"only", "CHECKS", OPTION_REPEATS},
    {"skip", "CHECKS", OPTION_REPEATS},
    {"format", "table|md|json"},
    {0},
};

static const Format formats[] = {
    {"table", checks_page}, {"md", checks_page}, {"json", checks_json}, {0}};

static Status list_checks(const Args *args, Error *error) {
    Selection selection = {args_list(args, "only"), args_list(args, "skip")};
    if (!selection_check(selection, error))
        return STATUS_UNUSABLE;
    Catalogue checks = catalogue_checks(), chosen = {0};
    EACH (check, checks)
        if (selection_takes(selection, check->id, check->category))
            LIST_ADD(chosen, *check);
    return status_of(chosen.count ? deliver(args, formats, &chosen, error)
                                  : FAIL(error, "checks.none"));
}

const Command checks_command = {.name = "checks", .options = {options}, .run = list_checks};
