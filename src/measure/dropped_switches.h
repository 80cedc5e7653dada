// Hooks, servers and skills are sought in the settings as written, before the agent says which
// files it takes. So a switch that turned them off may not have counted.
#pragma once

#include "model/snapshot.h"
#include "settings/types.h"

void doubt_dropped_switches(const Settings *settings, Snapshot *snapshot);
