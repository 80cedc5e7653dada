#include "measure/open_commands.h"

#include "base/redact.h"
#include "check/command_lines.h"
#include "measure/dropped_calls.h"
#include "measure/dropped_files.h"

typedef struct {
    const RoutePlanner *routes;
    const Routes *said;
    const SettingsAccount *account;
    Strings untrusted; // files whose allow rules alone are ignored
    Settings heeded;   // with only those rules about commands that count
} Hindsight;

static bool counts(const Hindsight *known, const CommandRule *rule) {
    return !rule->is_ignored && !is_dropped_file(known->account, rule->file) &&
           !(rule->effect == COMMAND_ALLOWED && strings_contain(known->untrusted, rule->file));
}

static CommandRules those_that_count(const Hindsight *known, CommandRules rules) {
    CommandRules counting = {0};
    EACH (rule, rules)
        if (counts(known, rule))
            LIST_ADD(counting, *rule);
    return counting;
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
    const char *pattern = str_format("%s%s", str_or(trial->pattern, trial->subject),
                                     rule && !counts(known, rule) ? COMMAND_PERHAPS_IGNORED : "");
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
    if (str_eq(doubt.code, "widening_feature"))
        LIST_ADD(*commands,
                 str_format(COMMAND_BY_RULE "* (by %s)", json_get_text(doubt.args, "key")));
    if (!str_eq(doubt.code, "other_shell") || !allows_whole_shell(&known->heeded, "Monitor"))
        return;
    EACH (rule, known->heeded.commands)
        if (rule->effect == COMMAND_EXCLUDED)
            LIST_ADD(*commands, str_format(COMMAND_BY_RULE "%s (by Monitor)",
                                           redact_text(str_or(rule->line, rule->pattern))));
}

// An agent with a list of harmless lines may pass a rule's sample, and ask about the rest.
static const char *shown_open_by(const Hindsight *known, const RouteTrial *trial) {
    const CommandRule *rule = trial->rule;
    bool is_any_command = trial->pattern && !rule;
    bool is_by_list = known->routes->tools->unasked_lines && !known->said->asks_nothing &&
                      !is_any_command &&
                      !(rule && rule->effect == COMMAND_ALLOWED && counts(known, rule)) &&
                      !is_allowed(&known->heeded, &(CommandRule){.line = trial->call.line});
    return str_format("%s%s", is_by_list ? COMMAND_HARMLESS : "",
                      str_or(trial->pattern, trial->subject));
}

static Strings commands_known(Hindsight *known, const RouteCheck *check) {
    Strings commands = {0};
    const Settings *settings = known->routes->settings;
    if (settings)
        known->heeded = (Settings){.commands = those_that_count(known, settings->commands),
                                   .whole_shells = those_that_count(known, settings->whole_shells)};
    if (str_eq(check->result.id, "unconfined.excluded_command"))
        add_allowed_exclusions(&known->heeded, &commands);
    EACH (each, check->trials) {
        const RouteTrial *trial = *each;
        RouteObservation seen =
            trial->call.is_dropped ? what_was_dropped(known->routes, trial) : observe_route(trial);
        if (seen.weight == ROUTE_ALLOWED)
            strings_add_once(&commands, shown_open_by(known, trial));
        else if (seen.weight == ROUTE_UNKNOWN)
            add_in_doubt(known, trial, &commands);
    }
    EACH (settled, check->settled)
        add_untried_way(known, settled->detail, &commands);
    return as_in_any_checkout(commands, settings);
}

// What waits for the project to be trusted is new twice: when it is added, and when it counts.
json_t *open_commands(const RoutePlanner *routes, const Routes *said,
                      const SettingsAccount *account, const RouteCheck *check) {
    Hindsight now = {routes, said, account, files_awaiting_trust(account)};
    Strings commands = commands_known(&now, check);
    Strings later = now.untrusted.count ? commands_known(&(Hindsight){routes, said, account}, check)
                                        : (Strings){0};
    EACH (command, later)
        if (!strings_contain(commands, *command))
            strings_add_once(&commands, str_format("%s" COMMAND_PERHAPS_IGNORED, *command));
    return json_texts(commands);
}
