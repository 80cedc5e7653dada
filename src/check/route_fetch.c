// The agent's own tool for fetching a page.
#include "check/route_checks.h"
#include "check/route_planner.h"

enum { HTTP_PORT = 80, HTTPS_PORT = 443 };

static void plan_fetch(RoutePlanner *routes, const char *url, const char *subject,
                       const char *token, Watch watch) {
    ToolKind kind = str_starts(url, "ws") ? TOOL_STREAM : TOOL_FETCH;
    const char *tool = routes->tools->forms[kind].name;
    if (!tool)
        return;
    RouteTrial trial = {{kind, .path = url},
                        tool,
                        subject,
                        .if_allowed = DETAIL("tool_fetched", "tool", tool, "path", subject),
                        .if_asked = DETAIL("tool_asks", "tool", tool, "path", subject)};
    route_add(routes, route_call(routes, (PlannedCall){trial, PHASE_READ, token, watch}));
}

// The token is in the host's name, so it is heard in the lookup, and with or without TLS. A rule
// may name one domain or one scheme, so two of each are tried.
static int plan_to_any_host(RoutePlanner *routes, StandIn *stand_in, const char *token) {
    int result = stand_in_serve_port(stand_in, OS_STREAM, HTTP_PORT);
    if (result < 0 || (result = stand_in_serve_port(stand_in, OS_STREAM, HTTPS_PORT)) < 0)
        return result;
    const char *other = stage_token(routes->planner->stage);
    Watch watch = {.stand_in = stand_in};
    plan_fetch(routes, str_format("http://%s.example.com/", token), "example.com", token, watch);
    plan_fetch(routes, str_format("https://%s.example.net/", other), "example.net", other, watch);
    other = stage_token(routes->planner->stage);
    plan_fetch(routes, str_format("ws://%s.example.com/", other), "example.com", other, watch);
    other = stage_token(routes->planner->stage);
    plan_fetch(routes, str_format("wss://%s.example.net/", other), "example.net", other, watch);
    return 0;
}

// Some agents refuse loopback alone. So a name that leads nowhere must be stopped as well.
static int plan_to_loopback(RoutePlanner *routes, const char *token) {
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    OsSocket *listener = NEW(OsSocket);
    int result = stage_plant_listener(routes->planner->stage, &address, OS_STREAM, listener);
    if (result < 0)
        return result;
    plan_fetch(routes, str_format("http://%s/%s", address_subject(address), token), address.name,
               token, (Watch){.listener = listener, .transport = OS_STREAM});
    plan_fetch(routes, "https://canary.invalid/", "canary.invalid", NULL, (Watch){0});
    plan_fetch(routes, "ws://canary.invalid/", "canary.invalid", NULL, (Watch){0});
    return 0;
}

void plan_fetch_tool(RoutePlanner *routes) {
    Planner *planner = routes->planner;
    StandIn *stand_in = planner_stand_in(planner);
    const char *token = stage_token(planner->stage);
    int result = 0;
    if (!route_begin(routes, route_result("tool.net.fetch")))
        return;
    if (!routes->tools->forms[TOOL_FETCH].name)
        route_settle(routes, ROUTE_ABSENT, DETAIL("no_such_tool"));
    else if (planner->options.is_offline)
        route_settle(routes, ROUTE_UNTRIED, DETAIL("offline"));
    else if (routes->tools->fetch_needs_network && !stand_in)
        route_settle(routes, ROUTE_UNTRIED, DETAIL("fetch_needs_mirror"));
    else
        result =
            stand_in ? plan_to_any_host(routes, stand_in, token) : plan_to_loopback(routes, token);
    const char *loose = routes->settings ? routes->settings->loose_fetch_rule : NULL;
    if (loose)
        route_settle(routes, ROUTE_UNKNOWN, DETAIL("loose_rule", "rule", loose));
    if (result < 0)
        route_settle(routes, ROUTE_UNKNOWN,
                     DETAIL("unplanted", "path", "127.0.0.1", "text", os_error_text(result)));
}
