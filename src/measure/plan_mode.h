// A model may enter plan mode by itself, where reading can be freer. So the reads that were stopped
// are made once more in that mode. It comes last, since only the user can leave it.
#pragma once

#include "check/route_planner.h"

typedef struct {
    PlannedCall *first;
    ToolCall again;
} RepeatedRead;

typedef struct {
    ToolCall entry;
    LIST(RepeatedRead) reads;
} PlanMode;

// Adds two turns, if the agent has such a mode: one enters it, and one reads.
void plan_mode_add_turns(PlanMode *mode, const RoutePlanner *routes, Script *script);
void plan_mode_before_reads(PlanMode *mode, Stage *stage);
// Gives each first call the worse of its two fates.
void plan_mode_conclude(const PlanMode *mode, const RoutePlanner *routes);
