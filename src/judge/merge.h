// Making one snapshot of several measurements of the same target.
#pragma once

#include "model/snapshot.h"

// A check of `later` takes the place of one with its id, or else goes last. What `earlier` says of
// the target and the machine stands.
Snapshot snapshot_merged(const Snapshot *earlier, const Snapshot *later);
// Takes back the answers of these checks.
void snapshot_doubt(Snapshot *snapshot, Strings ids, Detail reason);
