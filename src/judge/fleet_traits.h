// What the machines of a group share, and the passing ones don't.
#pragma once

#include "model/fleet.h"

bool agent_fails(const FleetAgent *agent);
// Fills in each group's traits. With no passing machine, they are just what the group shares.
void find_traits(Fleet *fleet);
