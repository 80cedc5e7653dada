// A cure's data, as sentences and as JSON.
#pragma once

#include "model/catalogue.h"

// Each is NULL if the check has no cure in this dialect.
const char *cure_text(Language language, const CheckInfo *check, CureDialect dialect,
                      Strings subjects, bool is_sandbox_on);
json_t *cure_to_json(const CheckInfo *check, CureDialect dialect, Strings subjects);

const char *cost_text(Language language, const char *cost); // NULL stays NULL
const char *names_text(Strings names);                      // the first few
