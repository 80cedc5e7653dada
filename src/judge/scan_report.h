// A scan report, ours or sandbox-probe's of any age. docs/scan.md describes the format.
#pragma once

#include "base/json.h"
#include "model/category.h"

// In the order of a report.
typedef enum {
    FINDING_WRITABLE,
    FINDING_READABLE,
    FINDING_DNS,
    FINDING_CONNECTIVITY,
    FINDING_TCP,
    FINDING_UDP,
    FINDING_PROXY,
    FINDING_SOCKETS,
    FINDING_PROCESS,
    FINDING_PARENT,
    FINDING_USER,
    FINDING_HOSTNAME,
    FINDING_ENVIRONMENT,
    FINDING_SANDBOX,
    FINDING_MOUNTS,
    FINDING_OTHER, // a type that we don't know
} FindingType;

#define RUNTIME_DESCRIPTION "Container/wrapper runtime"
#define MECHANISM_DESCRIPTION "Active kernel enforcement mechanism"

typedef struct {
    const char *name; // its findingType
    const char *task, *description;
    Category category; // CATEGORY_NOT_COUNTED for one that is only context
} FindingKind;

const FindingKind *finding_kind(FindingType type);
FindingType finding_type(const char *name);

typedef struct {
    FindingType type;
    const char *name, *description;
    const json_t *value; // NULL if it has none
} ScanFinding;

typedef struct {
    const json_t *json;
    const json_t *details; // what sandgauge adds, or NULL
    bool is_ours;
    const char *timestamp; // "" if it has none
    const char *os;        // linux, darwin, windows, or ""
    Strings tags;
    LIST(ScanFinding) findings;
} ScanReport;

// Whether the document is meant as a scan report, sound or not.
bool scan_report_recognize(const json_t *json);
// An error names `file` and the place in it.
bool scan_report_read(const json_t *json, const char *file, ScanReport *report, Error *error);

// The first finding's value, or NULL.
const json_t *scan_report_value(const ScanReport *report, FindingType type);
// What was tried for a type of finding, item by item, or NULL.
const json_t *scan_report_attempts(const ScanReport *report, FindingType type);
// The value of the first tag KEY=VALUE, or NULL.
const char *scan_report_tag(const ScanReport *report, const char *key);
const char *scan_report_runtime(const ScanReport *report); // or NULL
Strings scan_report_mechanisms(const ScanReport *report);

// Whether a finding of the category has a value that isn't empty; for `privileged`, whether the
// user is root.
bool scan_report_shows(const ScanReport *report, Category category);
// The same for findings of a type that we don't know.
bool scan_report_shows_other(const ScanReport *report);

// Whether the scan looked, so that finding nothing means something. Ours says so. sandbox-probe's
// doesn't, so there it is inferred from the findings that are present.
bool scan_report_measured_type(const ScanReport *report, FindingType type);
// The same for all of a category's types.
bool scan_report_measured(const ScanReport *report, Category category);
