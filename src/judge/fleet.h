// From reports to machines, their verdicts and their groups.
#pragma once

#include "judge/fleet_report.h"

typedef struct {
    DamagedFile file; // with the label that could still be read from it, if any
    int64_t time;     // likewise, or INT64_MAX
} DamagedReport;

// What a folder holds.
typedef struct {
    LIST(FleetReport) reports;
    LIST(DamagedReport) damaged;
    size_t other_file_count;
} FleetFiles;

// Fills in a fleet whose options are set. The roster is empty if there is none.
void judge_fleet(Fleet *fleet, FleetFiles files, Strings roster);
bool fleet_passes(const Fleet *fleet);
const char *machine_verdict_name(MachineVerdict verdict);
