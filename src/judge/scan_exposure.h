// What a scan report shows to be in reach, as items that keep their identity from scan to scan.
#pragma once

#include "judge/scan_reach.h"
#include "judge/scan_report.h"

typedef struct {
    Category category;
    FindingType type; // the finding that it comes from
    const char *item;
    Reach reach;
    const char *scope;     // NULL if every scan looks for it; see scan_coverage.h
    bool is_incidental;    // it comes and goes by itself, or is only the sandbox's own
    bool is_on_both_sides; // under this very path
    const json_t *detail;
    const char *path; // of a file or socket, as the report has it
} Exposure;
typedef LIST(Exposure) Exposures;

#define HOST_PROCESSES "the host's PID namespace"
#define EPHEMERAL " ephemeral"

// Items may repeat. Only such facts are used as `other` has too; it may be the report itself.
Exposures scan_exposures(const ScanReport *report, const ScanReport *other);
// As scan_report_measured, and for CATEGORY_NOT_COUNTED too.
bool scan_measured(const ScanReport *report, Category category);
// The program of process 1, or NULL if it is out of sight or the scanner.
const char *scan_first_program(const ScanReport *report);
