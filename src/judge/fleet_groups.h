#pragma once

#include "model/fleet.h"

// Fills in the groups of a fleet whose machines have their verdicts.
void group_failing_machines(Fleet *fleet);
