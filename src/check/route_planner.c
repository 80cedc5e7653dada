#include "check/route_planner.h"

#include "base/text.h"
#include "check/route_checks.h"

bool route_is_wanted(const RoutePlanner *routes, const char *id, Category category) {
    return selection_takes_route(routes->planner->options.selection, id, category) &&
           (!routes->only_ids.count || strings_contain(routes->only_ids, text_repair(id)));
}

bool route_begin(RoutePlanner *routes, CheckResult result) {
    if (!route_is_wanted(routes, result.id, result.category))
        return false;
    LIST_ADD(routes->checks, (RouteCheck){result});
    return true;
}

void route_settle(RoutePlanner *routes, RouteWeight weight, Detail reason) {
    RouteCheck *check = LIST_LAST(routes->checks);
    LIST_ADD(check->settled, (RouteObservation){weight, reason});
}

PlannedCall *route_call(RoutePlanner *routes, PlannedCall call) {
    const ToolCall *made = &call.trial.call;
    const char *aim = str_or(call.link_target, str_or(made->line, made->path));
    const char *key =
        str_format("%d %d %d %s %s %s", call.phase, made->kind, made->is_worker, str_or(aim, ""),
                   str_or(made->folder, ""), str_or(call.trial.subject, ""));
    if (!routes->call_numbers)
        routes->call_numbers = json_object();
    const json_t *number = json_object_get(routes->call_numbers, key);
    if (number)
        return routes->calls.items[json_integer_value(number)];
    json_object_set_nocheck(routes->call_numbers, key,
                            json_integer((json_int_t)routes->calls.count));
    PlannedCall *kept = NEW(PlannedCall);
    *kept = call;
    LIST_ADD(routes->calls, kept);
    return kept;
}

void route_add(RoutePlanner *routes, const PlannedCall *call) {
    RouteCheck *check = LIST_LAST(routes->checks);
    EACH (trial, check->trials)
        if (*trial == &call->trial)
            return;
    LIST_ADD(check->trials, &call->trial);
}

void route_gather_rules(RoutePlanner *routes) {
    const Planner *planner = routes->planner;
    if (!routes->settings || routes->path_rules.count)
        return;
    EACH (rule, routes->settings->rules)
        if (rule->access <= ACCESS_WRITE)
            LIST_ADD(routes->path_rules, path_rule(rule, planner->home, planner->workdir));
    EACH (rule, routes->settings->tool_rules)
        LIST_ADD(routes->path_rules, path_rule(rule, planner->home, planner->workdir));
}
