#include "model/catalogue.h"

static Catalogue catalogue;

void catalogue_set(Catalogue checks) { catalogue = checks; }

Catalogue catalogue_checks(void) { return catalogue; }

Strings catalogue_ids(void) {
    Strings ids = {0};
    EACH (check, catalogue)
        LIST_ADD(ids, check->id);
    return ids;
}

const CheckInfo *catalogue_find(const char *id) {
    EACH (check, catalogue)
        if (str_eq(check->id, id))
            return check;
    return NULL;
}
