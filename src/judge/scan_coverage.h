// Whether a scan would have found an item that another scan did find.
#pragma once

#include "judge/scan_exposure.h"

// Where a scan looked, ready to be asked once for each item.
typedef struct {
    const ScanReport *report;
    bool is_newer, knows_ports;
    bool has_measured[FINDING_OTHER], has_tried[FINDING_OTHER];
    const json_t *tried_paths[FINDING_OTHER], *user_paths, *unlisted_paths, *refused_by_config;
    Strings homes, socket_places, left_out[FINDING_OTHER];
} ScanCoverage;

ScanCoverage scan_coverage(const ScanReport *report);
bool scan_looked_for(const ScanCoverage *coverage, const Exposure *exposure, bool is_new);
