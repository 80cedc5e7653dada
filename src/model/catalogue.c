#include "model/catalogue.h"

static Catalogue (*make_catalogue)(void);

void catalogue_set(Catalogue (*make)(void)) { make_catalogue = make; }

// Made when first asked for, since that takes a millisecond which a scan has no use for.
Catalogue catalogue_checks(void) {
    static Catalogue catalogue;
    static Arena lasting;
    if (catalogue.count == 0 && make_catalogue) {
        Arena *outer = mem_use(&lasting);
        catalogue = make_catalogue();
        mem_use(outer);
    }
    return catalogue;
}

Strings catalogue_ids(void) {
    Strings ids = {0};
    Catalogue catalogue = catalogue_checks();
    EACH (check, catalogue)
        LIST_ADD(ids, check->id);
    return ids;
}

const CheckInfo *catalogue_find(const char *id) {
    Catalogue catalogue = catalogue_checks();
    EACH (check, catalogue)
        if (str_eq(check->id, id))
            return check;
    return NULL;
}
