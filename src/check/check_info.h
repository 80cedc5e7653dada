// The checks as plain data, for the layers that may not include check/.
#pragma once

#include "model/catalogue.h"

Catalogue check_infos(void);
const Cure *cure_table(CureDialect dialect); // it ends with an empty row
// The first cure for this id that follows `after` in the dialect's table; with NULL, the best one.
const Cure *next_cure(CureDialect dialect, const char *id, const Cure *after);
