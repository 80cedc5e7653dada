// --only and --skip: ids, globs and categories.
#pragma once

#include "model/snapshot.h"

typedef struct {
    Strings only, skip;
} Selection;

bool selection_takes(Selection selection, const char *id, Category category);
// The same snapshot with only the checks that the selection takes.
Snapshot snapshot_selected(const Snapshot *snapshot, Selection selection);
Strings selection_idle_names(Selection selection, const Snapshot *snapshot); // of `only`
// A rule or an own check that `only` names and that was not planned; or NULL.
const char *snapshot_lacks_named(const Snapshot *snapshot, Selection selection);
