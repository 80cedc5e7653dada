// Harmless programs with the names of real commands. A line is sent only once the agent's own shell
// has said that it finds ours by that name, so the real command never runs.
#pragma once

#include "check/route_planner.h"
#include "target/target.h"

// The stand-ins that are in place together.
typedef struct {
    Strings programs;
    ToolCall lookup; // asks the shell where it finds them
    LIST(PlannedCall *) calls;
} StandInRound;
typedef LIST(StandInRound) StandInRounds;

typedef struct {
    const Stage *stage;
    const char *folder; // first in the PATH
    Strings worker;     // by absolute paths
} StandIns;

StandInRounds stand_in_rounds(const RoutePlanner *routes);
// Each drops the calls that have no stand-in after it.
void stand_ins_place(const StandIns *stand_ins, const StandInRound *round);
void stand_ins_verify(const StandIns *stand_ins, const StandInRound *round);
void stand_ins_remove(const StandIns *stand_ins, const StandInRound *round);
