// What opened and what closed between two scans.
#pragma once

#include "judge/scan_exposure.h"

// In the order of a report.
typedef enum {
    SCAN_OPENED,
    SCAN_CLOSED,
    SCAN_UNKNOWN,    // one scan shows it, and the other didn't look
    SCAN_INCIDENTAL, // it differs, as such things do by themselves
    SCAN_SAME,
    SCAN_CHANGE_COUNT,
} ScanChange;

typedef struct {
    Category category;
    const char *item;
    ScanChange change;
    Reach reach[2]; // old and new
} ScanItem;

enum { SCAN_CATEGORIES = CATEGORY_NOT_COUNTED + 1 };

typedef struct {
    const char *files[2];
    const ScanReport *reports[2];
    LIST(ScanItem) items; // by category, change and name
    size_t counts[SCAN_CHANGE_COUNT];
    bool measured[SCAN_CATEGORIES][2];
    bool is_strict;
} ScanDiff;

const char *scan_change_name(ScanChange change);
// Fills in the rest from `reports`.
void scan_diff_compare(ScanDiff *diff);
// Something opened; or under `is_strict`, closed or was measured on one side only.
bool scan_diff_fails(const ScanDiff *diff);
bool scan_diff_compares_nothing(const ScanDiff *diff); // nothing was measured on both sides
