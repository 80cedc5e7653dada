// Measuring the rows of a matrix.
#pragma once

#include "store/archive.h"
#include "workflow/batch.h"
#include "workflow/harness.h"

// An entry for each harness: its judged run, or why there is none. `common` has no target, and
// does have a policy. False if not one could be measured.
bool rows_measure(Batch batch, const Request *common, Harnesses harnesses, ArchiveEntries *entries,
                  Error *error);
