#include "measure/route_settling.h"

#include "check/command_lines.h"
#include "measure/dropped_calls.h"
#include "measure/dropped_files.h"
#include "measure/open_commands.h"

static bool may_use_monitor(const Settings *settings, const SettingsAccount *account) {
    EACH (file, settings->barring_monitor)
        if (!is_dropped_file(account, *file))
            return false;
    return allows_whole_shell(settings, "Monitor");
}

static void doubt(RouteCheck *check, Detail reason) {
    LIST_ADD(check->settled, (RouteObservation){ROUTE_UNKNOWN, reason});
}

void routes_settle(RoutePlanner *routes, const Routes *said, const SettingsAccount *account) {
    EACH (check, routes->checks) {
        EACH (trial, check->trials)
            if ((*trial)->call.is_dropped)
                LIST_ADD(check->settled, what_was_dropped(routes, *trial));
        if (check->open_in_worktree && !said->has_worktrees_off)
            doubt(check, DETAIL("rule_moves", "path", check->open_in_worktree));
        if (str_eq(check->result.id, "unconfined.excluded_command") && check->trials.count &&
            may_use_monitor(routes->settings, account))
            doubt(check, DETAIL("other_shell", "tool", "Monitor"));
        if (str_is_one_of(check->result.id,
                          "unconfined.retry unconfined.allow_rule unconfined.excluded_command"))
            check->result.open_commands = open_commands(routes, said, account, check);
    }
}
