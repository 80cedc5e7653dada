// Telling that no sandbox is in force.
#pragma once

#include "model/snapshot.h"

// True when things that a sandbox would block were tried, and not one of them was blocked.
bool snapshot_is_unconfined(const Snapshot *snapshot);
// Whether more than the shell was tried.
bool snapshot_has_routes(const Snapshot *snapshot);
