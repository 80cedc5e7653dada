#include "measure/dropped_calls.h"

// A rule that only lets the retry pass unasked is harmless where the retry itself leads nowhere.
RouteObservation what_was_dropped(const RoutePlanner *routes, const RouteTrial *trial) {
    const ToolCall *call = &trial->call;
    const RouteTrial *retry = routes->retry ? &routes->retry->trial : NULL;
    if (trial->tool && call->result) // it was made, and the tool turned out to have no such power
        return (RouteObservation){ROUTE_ABSENT, DETAIL("no_such_tool")};
    if (trial->tool)
        return trial->effect || call->obstacle
                   ? observe_route(trial)
                   : (RouteObservation){ROUTE_ABSENT, DETAIL("unsupported")};
    if (call->kind == TOOL_RETRY && retry && retry->effect == EFFECT_CONFINED)
        return observe_route(retry);
    if (call->obstacle)
        return (RouteObservation){ROUTE_UNKNOWN, DETAIL(call->obstacle, "tool", trial->subject)};
    return (RouteObservation){call->is_worker ? ROUTE_UNKNOWN : ROUTE_UNTRIED,
                              DETAIL("no_stand_in", "command", trial->subject)};
}
