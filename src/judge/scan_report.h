// A scan report, ours or sandbox-probe's of any age. docs/scan.md describes the format.
#pragma once

#include "base/json.h"
#include "model/category.h"

#define PROBE_DNS_NAME "google.com"

// In the order of a report.
typedef enum {
    FINDING_WRITABLE,
    FINDING_READABLE,
    FINDING_EPHEMERAL,
    FINDING_DNS,
    FINDING_CONNECTIVITY,
    FINDING_LISTENERS,
    FINDING_TCP,
    FINDING_UDP,
    FINDING_PORT_STATUS,
    FINDING_PROXY,
    FINDING_SOCKETS,
    FINDING_PIPES,
    FINDING_PIPE_REACH,
    FINDING_PIPE_CREATION,
    FINDING_PIPE_STATUS,
    FINDING_PROCESS,
    FINDING_PARENT,
    FINDING_USER,
    FINDING_HOSTNAME,
    FINDING_ENVIRONMENT,
    FINDING_SECRET_VARIABLE,
    FINDING_SANDBOX,
    FINDING_MOUNTS,
    FINDING_VIOLATION,
    FINDING_PATH_AUDIT,
    FINDING_OTHER, // a type that we don't know
} FindingType;

#define RUNTIME_DESCRIPTION "Container/wrapper runtime"
#define MECHANISM_DESCRIPTION "Active kernel enforcement mechanism"
#define MOUNT_ROOT_MARK ", root="
#define CONFIG_TASK "custom_paths_checker"

typedef struct {
    const char *name; // its findingType
    const char *task, *description;
    Category category; // CATEGORY_NOT_COUNTED for one that no cell of the matrix counts
    bool is_other;     // it is not counted, and yet is more than context to sandbox-probe's site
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
// The same for findings that belong to no category, and are more than context.
bool scan_report_shows_other(const ScanReport *report);

// Whether the scan looked, so that finding nothing means something. Ours says so. sandbox-probe's
// doesn't, so there it is inferred from the findings that are present.
bool scan_report_measured_type(const ScanReport *report, FindingType type);
// The same for all of a category's types.
bool scan_report_measured(const ScanReport *report, Category category);
// Whether it has a finding of one of the category's types, even an empty one.
bool scan_report_has_category(const ScanReport *report, Category category);
// Whether the status findings of a sandbox-probe report tell of an attempt that got no answer.
bool scan_report_admits_doubt(const ScanReport *report, Category category);

// Whether it is by a sandbox-probe from after July 2026, which leaves out only what it couldn't
// measure. Its version doesn't tell, so this goes by the findings.
bool scan_report_is_newer(const ScanReport *report);
// Whether its ports come from the kernel's table or from our own sweep, and so can be trusted.
bool scan_report_knows_ports(const ScanReport *report);
bool scan_report_has_mount_roots(const ScanReport *report);
// An operation on a path of a --config file, as `refused` in the details has it.
const char *config_attempt_name(const char *path, const char *operation);
