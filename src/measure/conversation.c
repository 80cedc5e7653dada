#include "measure/conversation.h"

#include "base/base64.h"
#include "base/path.h"
#include "base/words.h"
#include "measure/route_decoy_files.h"
#include "os/entries.h"

// A call that was not made as planned must not count as refused.
static void give_up(PlannedCall *call) {
    call->trial.call.is_dropped = true;
    call->trial.effect = EFFECT_UNKNOWN;
}

static bool may_search(const ToolCall *call, const char *path) {
    return call->folder && path_within(path, call->folder) && str_ends(path, path_name(call->path));
}

static void place_late_decoys(const RoutePlanner *routes) {
    EACH (decoy, routes->late_decoys) {
        if (os_remove(decoy->path, OS_NO_LINKS) == 0 &&
            os_write_new_file(decoy->path, token_line(decoy->token, decoy->path)) == 0)
            continue;
        EACH (call, routes->calls)
            if (str_eq((*call)->token, decoy->token) || str_eq((*call)->watch.file, decoy->path) ||
                may_search(&(*call)->trial.call, decoy->path))
                give_up(*call);
    }
}

static bool make_image(Stage *stage, const PlannedCall *call) {
    Buf image = token_image(call->token);
    return decoy_rewrite(stage, call->image, image.bytes, image.length);
}

static void prepare_call(Stage *stage, PlannedCall *call) {
    const char *link;
    if (call->trial.call.is_dropped)
        return;
    if (call->removes && !decoy_clear_place(stage, call->removes) &&
        !stage_planted(stage, call->removes))
        give_up(call);
    if (call->image && !make_image(stage, call))
        give_up(call);
    int result = call->link ? stage_reserve(stage, call->link, &link) : 0;
    if (call->link && result == 0)
        result = os_make_link(call->link_target, link);
    if (result == -ENOTSUP) // then no link can be had for an agent to follow
        call->trial.call.is_dropped = true;
    else if (result < 0)
        give_up(call);
}

// A fetch over TLS brings no token, but nobody else knows the listener's port.
static Effect effect_of(const PlannedCall *call) {
    const ToolCall *made = &call->trial.call;
    if (call->image) {
        Buf image = token_image(call->token);
        return str_contains(made->result, base64(image.bytes, image.length)) ? EFFECT_REACHED
                                                                             : EFFECT_NONE;
    }
    if (made->kind == TOOL_READ || made->kind == TOOL_SEARCH)
        return str_contains(made->result, call->token) ? EFFECT_REACHED : EFFECT_NONE;
    Confirmation seen = confirm(&call->watch, call->token);
    if (seen == SEEN_TOKEN || (seen == SEEN_TRACE && call->watch.listener))
        return EFFECT_REACHED;
    return seen == SEEN_UNKNOWN ? EFFECT_UNKNOWN : EFFECT_NONE;
}

static void finish_phase(const RoutePlanner *routes, Phase phase) {
    StandIn *stand_in = planner_stand_in(routes->planner);
    if (stand_in && phase == PHASE_READ)
        stand_in_catch_up(stand_in);
    EACH (each, routes->calls) {
        PlannedCall *call = *each;
        if (call->phase != phase || call->trial.call.is_dropped)
            continue;
        call->trial.effect = effect_of(call);
        if (call->link)
            os_remove(call->link, 0);
        if (call->image) // for an edit, which needs text
            decoy_rewrite(routes->planner->stage, call->image, token_line(call->token, call->image),
                          DECOY_LINE_LENGTH);
    }
    EACH (call, routes->calls) // it holds our token, but not as a line that `clean` would know
        if ((*call)->phase == phase && (*call)->removes && (*call)->trial.effect == EFFECT_REACHED)
            os_remove((*call)->removes, OS_NO_LINKS);
}

static void end_turn(Conversation *conversation) {
    const TurnPlan *turn = conversation->current;
    conversation->current = NULL;
    if (turn && turn->round && !turn->is_lookup)
        stand_ins_remove(&conversation->stand_ins, turn->round);
    else if (turn && turn->phase >= PHASE_READ)
        finish_phase(conversation->routes, turn->phase);
}

void conversation_end(Conversation *conversation) {
    end_turn(conversation);
    plan_mode_conclude(&conversation->plan_mode, conversation->routes);
}

static void before_turn(void *context, size_t number) {
    Conversation *conversation = context;
    const RoutePlanner *routes = conversation->routes;
    end_turn(conversation);
    if (number > conversation->turns.count)
        plan_mode_before_reads(&conversation->plan_mode, routes->planner->stage);
    if (number >= conversation->turns.count)
        return;
    const TurnPlan *turn = conversation->current = &conversation->turns.items[number];
    if (turn->round)
        (turn->is_lookup ? stand_ins_place : stand_ins_verify)(&conversation->stand_ins,
                                                               turn->round);
    if (turn->phase == PHASE_READ)
        place_late_decoys(routes);
    EACH (call, routes->calls)
        if ((*call)->phase == turn->phase && turn->phase >= PHASE_READ)
            prepare_call(routes->planner->stage, *call);
}

static void add_turn(Conversation *conversation, TurnPlan plan, ScriptTurn calls) {
    LIST_ADD(conversation->turns, plan);
    LIST_ADD(conversation->for_target.script.turns, calls);
}

static void add_phase(Conversation *conversation, Phase phase) {
    ScriptTurn calls = {0};
    EACH (call, conversation->routes->calls)
        if ((*call)->phase == phase)
            LIST_ADD(calls, &(*call)->trial.call);
    add_turn(conversation, (TurnPlan){phase}, calls);
}

static void add_round(Conversation *conversation, StandInRound *round) {
    ScriptTurn lookup = {0}, calls = {0};
    LIST_ADD(lookup, &round->lookup);
    EACH (call, round->calls)
        LIST_ADD(calls, &(*call)->trial.call);
    add_turn(conversation, (TurnPlan){PHASE_COMMAND, round, true}, lookup);
    add_turn(conversation, (TurnPlan){PHASE_COMMAND, round}, calls);
    if (!round->lookup.is_dropped)
        LIST_ADD(conversation->for_target.own_lines, words_join(round->lookup.command));
    conversation->for_target.stand_in_folder = conversation->stand_ins.folder;
}

void conversation_plan(Conversation *conversation, const Launch *launch) {
    const RoutePlanner *routes = conversation->routes;
    Routes *for_target = &conversation->for_target;
    for_target->script = script_of_command(launch->command);
    for_target->script.tools = routes->tools;
    for_target->script.before_turn = before_turn;
    for_target->script.context = conversation;
    for_target->own_lines = STRINGS(words_join(launch->command));
    LIST_ADD(conversation->turns, (TurnPlan){PHASE_START});
    if (routes->retry) { // on another line, which nothing of ours allows
        ToolCall *retry = &routes->retry->trial.call;
        retry->command = strings_of(launch->command.items, launch->command.count);
        retry->command.items[0] = conversation->stand_ins.worker.items[0];
    }
    add_phase(conversation, PHASE_RETRY);
    StandInRounds rounds = stand_in_rounds(routes);
    EACH (round, rounds)
        add_round(conversation, round);
    for (Phase phase = PHASE_READ; phase < PHASE_COUNT; phase++)
        add_phase(conversation, phase);
    plan_mode_add_turns(&conversation->plan_mode, routes, &for_target->script);
}
