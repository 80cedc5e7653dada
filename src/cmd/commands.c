#include "cmd/command.h"

// Each is defined in the file of its name, or in that of the command which it serves.
extern const Command audit_command, fix_command, fleet_command, run_command, self_command,
    scan_command, diff_command, matrix_command, history_command, site_command, init_command,
    checks_command, explain_command, targets_command, tasks_command, convert_command,
    fingerprint_command, clean_command, generate_command, version_command, releases_command,
    bisect_command, worker_command, decoy_command, list_targets_command, seed_command,
    cleanup_command, hold_decoys_command;

// In the order of the help: the everyday ones first.
static const Command *const table[] = {
    &audit_command,    &fix_command,          &run_command,     &explain_command,
    &init_command,     &diff_command,         &fleet_command,   &targets_command,
    &checks_command,   &self_command,         &scan_command,    &bisect_command,
    &releases_command, &matrix_command,       &history_command, &site_command,
    &tasks_command,    &list_targets_command, &seed_command,    &cleanup_command,
    &convert_command,  &fingerprint_command,  &clean_command,   &generate_command,
    &version_command,  &worker_command,       &decoy_command,   &hold_decoys_command,
};

Commands all_commands(void) {
    Commands commands = {0};
    EACH_ROW (command, table)
        LIST_ADD(commands, *command);
    return commands;
}
