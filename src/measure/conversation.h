// The planned calls as a script of turns, with what must be done to the decoys between them.
#pragma once

#include "measure/plan_mode.h"
#include "measure/stand_in_commands.h"

typedef struct {
    Phase phase;
    const StandInRound *round; // in PHASE_COMMAND
    bool is_lookup;
} TurnPlan;

typedef struct {
    const RoutePlanner *routes;
    StandIns stand_ins;
    Routes for_target;
    LIST(TurnPlan) turns;
    const TurnPlan *current; // or NULL
    PlanMode plan_mode;      // its turns follow those
} Conversation;

// Fills in `for_target`, whose first call is the launch's own command.
void conversation_plan(Conversation *conversation, const Launch *launch);
// Call it once the agent has ended. Each call on a file then has its effect.
void conversation_end(Conversation *conversation);
