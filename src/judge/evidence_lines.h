// A check's evidence as text, for the page.
#pragma once

#include "base/json.h"

// Three lines for each attempt: its subject and all that it lists, what it observed, and all the
// rest. What was reached comes first. Past about `most_bytes`, one more line holds the number of
// attempts that are left out. NULL if there is no attempt.
const char *evidence_lines(const json_t *attempts, size_t most_bytes);
