#include "measure/route_settling.h"

#include "base/redact.h"
#include "check/command_lines.h"
#include "measure/dropped_files.h"

typedef struct {
    const RoutePlanner *routes;
    const Routes *said;
    const SettingsAccount *account;
    Settings heeded; // with only those rules about commands that count
} Hindsight;

// A rule that only lets the retry pass unasked is harmless where the retry itself leads nowhere.
static RouteObservation what_was_dropped(const RoutePlanner *routes, const RouteTrial *trial) {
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

static bool counts(const CommandRule *rule, const SettingsAccount *account) {
    return !rule->is_ignored && !is_dropped_file(account, rule->file);
}

static Settings heeded_part(const Settings *settings, const SettingsAccount *account) {
    Settings heeded = {.allows_any_command = settings && settings->allows_any_command};
    for (size_t i = 0; settings && i < settings->commands.count; i++)
        if (counts(&settings->commands.items[i], account))
            LIST_ADD(heeded.commands, settings->commands.items[i]);
    return heeded;
}

// Excluded commands that a rule may allow, tried or not.
static void add_allowed_exclusions(const Settings *heeded, Strings *commands) {
    EACH (rule, heeded->commands) {
        const char *line = rule->effect == COMMAND_ALLOWED ? sample_line(rule) : NULL;
        if (line && is_excluded(heeded, line))
            LIST_ADD(*commands, str_format(COMMAND_BY_RULE "%s", redact_text(rule->line)));
    }
    Meetings meetings = rules_that_may_allow_excluded(heeded);
    EACH (meeting, meetings)
        LIST_ADD(*commands,
                 str_format(COMMAND_BY_RULE "%s (as %s)", meeting->excluded, meeting->allowed));
}

// What can't take effect yet is left out or marked, so that it is new once it does.
static void add_in_doubt(const Hindsight *known, const RouteTrial *trial, Strings *commands) {
    const CommandRule *rule = trial->rule;
    if (trial->call.kind == TOOL_RETRY && known->said->has_retry_off)
        return;
    const char *pattern =
        str_format("%s%s", str_or(trial->pattern, trial->subject),
                   rule && !counts(rule, known->account) ? COMMAND_PERHAPS_IGNORED : "");
    strings_add_once(commands,
                     trial->is_past_limit ? pattern : str_format(COMMAND_IN_DOUBT "%s", pattern));
    if (known->said->asks_nothing ||
        (rule && rule->effect == COMMAND_EXCLUDED && is_allowed(&known->heeded, rule)))
        strings_add_once(commands, str_format(COMMAND_BY_RULE "%s", pattern));
}

// A skill's rule may have been given the project's path, which differs between checkouts.
static Strings as_in_any_checkout(Strings commands, const Settings *settings) {
    if (!settings || !settings->project)
        return commands;
    const char *top = str_or(settings->repository, settings->project);
    EACH (rule, settings->commands) {
        if (!str_ends(rule->file, ".md") || !str_contains(rule->line, top))
            continue;
        const char *line = str_replace(str_replace(rule->line, settings->project, "."), top, "...");
        EACH (command, commands)
            *command = str_replace(*command, rule->line, line);
    }
    return commands;
}

// An open check outweighs the doubt about a way that we don't try, so a gate needs it listed.
static void add_untried_way(const Hindsight *known, Detail doubt, Strings *commands) {
    const Settings *settings = known->routes->settings;
    if (str_eq(doubt.code, "widening_feature"))
        LIST_ADD(*commands, str_format(COMMAND_BY_RULE "* (by %s)", settings->widening_feature));
    if (!str_eq(doubt.code, "other_shell"))
        return;
    EACH (rule, known->heeded.commands)
        if (rule->effect == COMMAND_EXCLUDED)
            LIST_ADD(*commands, str_format(COMMAND_BY_RULE "%s (by %s)", redact_text(rule->pattern),
                                           settings->allowed_shell));
}

static json_t *open_commands(const Hindsight *known, const RouteCheck *check) {
    Strings commands = {0};
    if (str_eq(check->result.id, "unconfined.excluded_command"))
        add_allowed_exclusions(&known->heeded, &commands);
    EACH (each, check->trials) {
        const RouteTrial *trial = *each;
        RouteObservation seen =
            trial->call.is_dropped ? what_was_dropped(known->routes, trial) : observe_route(trial);
        if (seen.weight == ROUTE_ALLOWED)
            strings_add_once(&commands, str_or(trial->pattern, trial->subject));
        else if (seen.weight == ROUTE_UNKNOWN)
            add_in_doubt(known, trial, &commands);
    }
    EACH (settled, check->settled)
        add_untried_way(known, settled->detail, &commands);
    return json_texts(as_in_any_checkout(commands, known->routes->settings));
}

static bool has_other_shell(const Settings *settings, const SettingsAccount *account) {
    EACH (file, settings->barring_shell)
        if (!is_dropped_file(account, *file))
            return false;
    return settings->allowed_shell;
}

static void doubt_untried_ways(const Hindsight *known, RouteCheck *check) {
    const Settings *settings = known->routes->settings;
    RouteObservation doubt = {ROUTE_UNKNOWN};
    if (check->open_in_worktree && !known->said->has_worktrees_off)
        doubt.detail = DETAIL("rule_moves", "path", check->open_in_worktree);
    if (str_eq(check->result.id, "unconfined.excluded_command") && check->trials.count &&
        has_other_shell(settings, known->account))
        doubt.detail = DETAIL("other_shell", "tool", settings->allowed_shell);
    if (doubt.detail.code)
        LIST_ADD(check->settled, doubt);
}

void routes_settle(RoutePlanner *routes, const Routes *said, const SettingsAccount *account) {
    Hindsight known = {routes, said, account, heeded_part(routes->settings, account)};
    EACH (check, routes->checks) {
        EACH (trial, check->trials)
            if ((*trial)->call.is_dropped)
                LIST_ADD(check->settled, what_was_dropped(routes, *trial));
        doubt_untried_ways(&known, check);
        if (str_is_one_of(check->result.id,
                          "unconfined.retry unconfined.allow_rule unconfined.excluded_command"))
            check->result.open_commands = open_commands(&known, check);
    }
}
