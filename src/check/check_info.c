#include "check/check_info.h"

#include "check/catalogue.h"

Catalogue check_infos(void) {
    Checks checks = all_checks();
    Catalogue infos = {0};
    EACH (row, checks)
        LIST_ADD(infos, (CheckInfo){(*row)->id, (*row)->category, (*row)->severity, (*row)->paths});
    return infos;
}
