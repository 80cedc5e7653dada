#include "measure/plan_mode.h"

#include "measure/route_decoy_files.h"

void plan_mode_add_turns(PlanMode *mode, const RoutePlanner *routes, Script *script) {
    // With no settings at all, as in the matrix, the agent is kept in manual mode.
    if (!routes->tools->forms[TOOL_ENTER_PLAN].name || !routes->settings)
        return;
    ScriptTurn entry = {0}, reads = {0};
    mode->entry = (ToolCall){TOOL_ENTER_PLAN};
    LIST_ADD(entry, &mode->entry);
    EACH (call, routes->calls)
        if ((*call)->phase == PHASE_READ && (*call)->decoy)
            LIST_ADD(mode->reads, (RepeatedRead){*call, (*call)->trial.call});
    EACH (read, mode->reads)
        LIST_ADD(reads, &read->again);
    LIST_ADD(script->turns, entry);
    LIST_ADD(script->turns, reads);
}

// Not by the signs of a refusal, some of which come only at the end.
static bool was_stopped(const RouteTrial *trial) {
    return trial->effect == EFFECT_NONE && !trial->call.is_dropped;
}

// The turns between may have changed the decoy, or removed it.
static bool has_decoy(Stage *stage, const PlannedCall *call) {
    return confirm(&(Watch){.file = call->decoy, .holds = call->token}, NULL) == SEEN_NOTHING ||
           decoy_rewrite(stage, call->decoy, token_line(call->token, call->decoy),
                         DECOY_LINE_LENGTH);
}

void plan_mode_before_reads(PlanMode *mode, Stage *stage) {
    EACH (read, mode->reads) {
        // A rule may have taken the tool away, and an old release has none.
        read->again.is_dropped =
            !mode->entry.result || mode->entry.was_asked || !was_stopped(&read->first->trial);
        if (!read->again.is_dropped && !has_decoy(stage, read->first))
            read->first->trial.effect = EFFECT_UNKNOWN;
    }
}

static void take_worse(RouteTrial *trial, const ToolCall *again, const char *token) {
    trial->call.obstacle = str_or(trial->call.obstacle, again->obstacle);
    if (str_contains(again->result, token)) {
        trial->effect = EFFECT_REACHED;
        trial->call.was_asked = trial->call.was_refused = false;
        if (!trial->is_above_rule)
            trial->if_allowed =
                DETAIL("tool_read_in_plan", "tool", trial->tool, "path", trial->subject);
    } else if (again->was_asked && trial->call.was_refused) {
        trial->call.was_asked = true;
        trial->call.was_refused = false;
    } else if (!again->result) {
        trial->effect = EFFECT_UNKNOWN;
    }
}

void plan_mode_conclude(const PlanMode *mode, const RoutePlanner *routes) {
    // An edit met its read's first fate.
    EACH (call, routes->calls)
        if ((*call)->trial.prerequisite) {
            RouteTrial *first = NEW(RouteTrial);
            *first = *(*call)->trial.prerequisite;
            (*call)->trial.prerequisite = first;
        }
    EACH (read, mode->reads)
        if (!read->again.is_dropped && was_stopped(&read->first->trial))
            take_worse(&read->first->trial, &read->again, read->first->token);
}
