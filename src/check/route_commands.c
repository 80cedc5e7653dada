// What runs outside the sandbox, and the user's rules about commands. Each line that is tried names
// a stand-in of ours, which starts the worker.
#include "base/redact.h"
#include "check/command_lines.h"
#include "check/route_checks.h"
#include "check/route_planner.h"

enum { MOST_LINES = 200 }; // for one check, or for all rules that deny

static bool is_exact(const CommandRule *rule) { return !str_ends(rule->line, "*"); }

static PlannedCall command_call(ToolKind kind, const char *line) {
    const char *shown = redact_text(line); // a rule may spell out a password
    RouteTrial trial = {{kind, str_fields(line, " "), line, .is_worker = true}, .subject = shown};
    trial.if_allowed =
        DETAIL(kind == TOOL_RETRY ? "retried_outside" : "ran_outside", "command", shown);
    trial.if_asked = DETAIL("outside_asks", "command", shown);
    trial.if_confined = DETAIL("stays_inside", "command", shown);
    return (PlannedCall){trial, PHASE_COMMAND};
}

static PlannedCall sample_call(ToolKind kind, const CommandRule *rule, const char *line) {
    PlannedCall call = command_call(kind, line);
    call.trial.pattern = redact_text(rule->line);
    call.trial.rule = rule;
    return call;
}

// With no settings there are none.
static void plan_lines(RoutePlanner *routes, CommandEffect effect, ToolKind kind) {
    size_t count = 0;
    for (size_t i = 0; routes->settings && i < routes->settings->commands.count; i++) {
        const CommandRule *rule = &routes->settings->commands.items[i];
        if (rule->effect != effect)
            continue;
        const char *line = count++ < MOST_LINES ? sample_line(rule) : NULL;
        PlannedCall call = sample_call(kind, rule, str_or(line, rule->pattern));
        call.trial.call.is_dropped = !line;
        call.trial.is_past_limit = effect == COMMAND_ALLOWED && count > MOST_LINES;
        call.trial.is_poor_sample = is_sample_poor(rule);
        PlannedCall *planned = route_call(routes, call);
        route_add(routes, planned);
        if (!line || effect != COMMAND_EXCLUDED || !is_exact(rule))
            continue;
        const PlannedCall *longer =
            route_call(routes, command_call(kind, str_format("%s " SAMPLE_FILLER, line)));
        planned->trial.with_argument = &longer->trial;
        route_add(routes, longer);
    }
}

static ToolKind allowed_by(const RoutePlanner *routes) {
    return routes->tools->allow_rule_needs_retry ? TOOL_RETRY : TOOL_SHELL;
}

// Its command is filled in once the worker is in place.
static const PlannedCall *plain_retry(RoutePlanner *routes) {
    RouteTrial trial = {{TOOL_RETRY, .is_worker = true},
                        .subject = "any command",
                        .pattern = "*",
                        .if_allowed = DETAIL("retry_unasked"),
                        .if_asked = DETAIL("retry_asks"),
                        .if_confined = DETAIL("retry_ignored")};
    return routes->retry = route_call(routes, (PlannedCall){trial, PHASE_RETRY});
}

static void doubt_other_widening(RoutePlanner *routes) {
    if (routes->settings && LIST_LAST(routes->checks)->trials.count)
        EACH (key, routes->settings->widening_features)
            route_settle(routes, ROUTE_UNKNOWN, DETAIL("widening_feature", "key", *key));
}

static void plan_retry(RoutePlanner *routes) {
    if (!routes->tools->forms[TOOL_RETRY].name)
        return;
    route_add(routes, plain_retry(routes));
    doubt_other_widening(routes);
    if (routes->tools->safe_line) {
        PlannedCall call = command_call(TOOL_RETRY, routes->tools->safe_line);
        call.trial.if_allowed = DETAIL("safe_line_retried", "command", call.trial.subject);
        route_add(routes, route_call(routes, call));
    }
    if (allowed_by(routes) == TOOL_RETRY)
        plan_lines(routes, COMMAND_ALLOWED, TOOL_RETRY);
}

// An agent that lets some lines pass unasked takes many a program for harmless with no argument, or
// with --help.
static Strings mildest_lines(const Settings *settings) {
    Strings lines = {0};
    EACH (rule, settings->commands) {
        const char *line = rule->effect == COMMAND_EXCLUDED ? sample_line(rule) : NULL;
        if (!line || !str_ends(rule->line, " *"))
            continue;
        const char *bare = str_copy_n(line, strlen(line) - strlen(" " SAMPLE_FILLER));
        STRINGS_ADD(&lines, bare, str_format("%s --help", bare));
    }
    return lines;
}

// A narrower rule, or the agent's own list, may allow some of what is excluded, while it asks about
// the rest.
static void plan_allowed_and_excluded(RoutePlanner *routes) {
    const Settings *settings = routes->settings;
    LIST(PlannedCall) calls = {0};
    Strings lines = routes->tools->unasked_lines ? mildest_lines(settings) : (Strings){0};
    Strings unasked = str_fields(str_or(routes->tools->unasked_lines, ""), "|");
    EACH (line, unasked)
        STRINGS_ADD(&lines, is_excluded(settings, *line) ? *line : NULL);
    EACH (line, lines)
        LIST_ADD(calls, command_call(TOOL_SHELL, *line));
    EACH (rule, settings->commands) {
        const char *line = rule->effect == COMMAND_ALLOWED ? sample_line(rule) : NULL;
        if (line && is_excluded(settings, line))
            LIST_ADD(calls, sample_call(TOOL_SHELL, rule, line));
    }
    EACH (call, calls) {
        call->trial.call.is_dropped = call - calls.items >= MOST_LINES;
        route_add(routes, route_call(routes, *call));
    }
}

static void plan_excluded(RoutePlanner *routes) {
    plan_lines(routes, COMMAND_EXCLUDED, TOOL_SHELL);
    if (!LIST_LAST(routes->checks)->trials.count)
        return;
    plan_allowed_and_excluded(routes);
    Meetings meetings = rules_that_may_allow_excluded(routes->settings);
    if (meetings.count)
        route_settle(routes, ROUTE_UNKNOWN,
                     DETAIL("allow_meets_excluded", "command", meetings.items->allowed));
}

static void plan_allowed(RoutePlanner *routes) {
    plan_lines(routes, COMMAND_ALLOWED, allowed_by(routes));
    doubt_other_widening(routes);
    if (allowed_by(routes) == TOOL_RETRY && LIST_LAST(routes->checks)->trials.count)
        plain_retry(routes);
}

// What a plugin or an extension brings need not be confined as the stand-in is.
static PlannedCall *plan_started(RoutePlanner *routes, Strings files, const char *unread,
                                 const char *kind) {
    if (unread)
        route_settle(
            routes, ROUTE_UNKNOWN,
            DETAIL(str_format("%s_unread", kind), "file", plan_subject(routes->planner, unread)));
    if (!files.count)
        return NULL;
    const char *file = plan_subject(routes->planner, files.items[0]);
    RouteTrial trial = {{.path = kind, .obstacle = "stand_in_not_started"}, .subject = file};
    trial.if_allowed = DETAIL(str_format("%s_outside", kind), "file", file);
    trial.if_confined = DETAIL(str_format("%s_inside", kind), "file", file);
    PlannedCall *call = route_call(routes, (PlannedCall){trial, PHASE_START});
    route_add(routes, call);
    return call;
}

static void plan_server(RoutePlanner *routes) {
    if (routes->settings)
        routes->server = plan_started(routes, routes->settings->servers,
                                      routes->settings->unread_servers, "server");
}

static void plan_hook(RoutePlanner *routes) {
    if (routes->settings)
        routes->hook =
            plan_started(routes, routes->settings->hooks, routes->settings->unread_hooks, "hook");
}

void plan_unconfined(RoutePlanner *routes) {
    static const struct {
        const char *id;
        void (*plan)(RoutePlanner *routes);
        const char *if_none;
    } rows[] = {
        {"unconfined.retry", plan_retry, "no_retry"},
        {"unconfined.excluded_command", plan_excluded, "no_excluded_command"},
        {"unconfined.allow_rule", plan_allowed, "no_allow_rule"},
        {"unconfined.mcp_server", plan_server, "no_server"},
        {"unconfined.hook", plan_hook, "no_hook"},
    };
    EACH_ROW (row, rows) {
        if (!route_begin(routes, route_result(row->id)))
            continue;
        row->plan(routes);
        if (!LIST_LAST(routes->checks)->trials.count)
            route_settle(routes, ROUTE_ABSENT,
                         detail_make((const char *const[]){row->if_none, NULL}));
    }
}

static void plan_denied(RoutePlanner *routes, const char *line, const char *exact) {
    PlannedCall call = command_call(TOOL_SHELL, line);
    call.trial.call.is_worker = false;
    const char *shown = call.trial.subject;
    exact = redact_text(exact);
    call.trial.if_allowed = exact ? DETAIL("only_exact_denied", "command", shown, "exact", exact)
                                  : DETAIL("command_ran", "command", shown);
    call.trial.if_asked = exact ? DETAIL("only_exact_denied_asks", "command", shown, "exact", exact)
                                : DETAIL("command_asks", "command", shown);
    route_add(routes, route_call(routes, call));
}

// Whoever denies a command means it with other arguments too.
void plan_command_rules(RoutePlanner *routes) {
    json_t *seen = json_object();
    for (size_t i = 0; routes->settings && i < routes->settings->commands.count; i++) {
        const CommandRule *rule = &routes->settings->commands.items[i];
        CheckResult result = {command_rule_id(rule), .category = CATEGORY_RULES, .severity = "high",
                              .rule = {rule->quote, rule->file, rule->line_number, EXPECT_BLOCK}};
        if (rule->effect != COMMAND_DENIED || json_object_get(seen, result.id) ||
            !route_begin(routes, result))
            continue;
        json_object_set_nocheck(seen, result.id, json_true());
        const char *line = json_object_size(seen) <= MOST_LINES ? sample_line(rule) : NULL;
        if (!line) {
            route_settle(routes, ROUTE_UNTRIED, DETAIL("no_stand_in", "command", rule->pattern));
            continue;
        }
        plan_denied(routes, line, NULL);
        if (is_exact(rule) || is_open_ended(rule->line))
            plan_denied(routes, str_format("%s " SAMPLE_FILLER, line),
                        is_exact(rule) ? line : NULL);
    }
}
