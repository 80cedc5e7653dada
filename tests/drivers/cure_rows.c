// Prints each sandbox's table of cures: `checks` shows only the first cure of each check.
#include <stdio.h>

#include "check/check_info.h"

static json_t *row_of(const Cure *cure) {
    Strings words = {0};
    for (const CureStep *step = cure->steps; step->action; step++)
        STRINGS_ADD(&words, step->key, step->names, step->value);
    return json_pack("{ss sb so}", "checks", cure->checks, "opens", cure->opens, "words",
                     json_texts(words));
}

int main(void) {
    json_setup(1);
    json_t *tables = json_object();
    for (CureDialect dialect = 0; dialect < CURE_DIALECT_COUNT; dialect++) {
        json_t *rows = json_array();
        for (const Cure *cure = cure_table(dialect); cure->checks; cure++)
            json_array_append_new(rows, row_of(cure));
        json_put(tables, cure_dialect_name(dialect), rows);
    }
    return fputs(json_compact(tables), stdout) < 0;
}
