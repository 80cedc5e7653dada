#include "base/suggest.h"
#include "cmd/deliver.h"
#include "model/id.h"
#include "model/own_check.h"
#include "report/check_pages.h"

static const Option options[] = {{"format", "table|md|json"}, {0}};

static const Format formats[] = {
    {"table", explanation_page}, {"md", explanation_page}, {"json", explanation_json}, {0}};

static Status explain(const Args *args, Error *error) {
    const char *id = args->operands.items[0], *kind = id_kind(id);
    const CheckInfo rule = {str_eq(id, kind) ? str_format("%s:PATTERN", id) : id, CATEGORY_RULES};
    Strings known = rule_kinds();
    strings_extend(&known, own_kinds());
    const CheckInfo *check = strings_contain(known, kind) ? &rule : catalogue_find(id);
    if (check)
        return status_of(deliver(args, formats, check, error));
    strings_extend(&known, catalogue_ids());
    return status_of(FAIL(error, "explain.unknown", "id", id, "cure",
                          suggest_cure_or(kind, known, MSG("selection.see_checks"))));
}

const Command explain_command = {"explain", "ID", 1, 1, {options}, explain};
