// One machine's verdict, from all of its reports.
#pragma once

#include "judge/fleet_report.h"

typedef LIST(const FleetReport *) MachineReports; // the newest first

// Takes each agent's latest result into the machine, and notes what is amiss.
void machine_take_reports(FleetMachine *machine, const Fleet *fleet, MachineReports reports);
void machine_add_note(FleetMachine *machine, NoteKind kind, const char *about);
// Once all of its notes are in.
MachineVerdict machine_verdict(const FleetMachine *machine);

// Of two pointers to checks, for sorting.
int worst_check_first(const void *left, const void *right);
