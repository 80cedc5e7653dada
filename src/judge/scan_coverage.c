#include "judge/scan_coverage.h"

#include "base/path.h"
#include "judge/scan_names.h"

ScanCoverage scan_coverage(const ScanReport *report) {
    ScanCoverage coverage = {
        .report = report,
        .is_newer = scan_report_is_newer(report),
        .knows_ports = scan_report_knows_ports(report),
        .user_paths = json_index(json_object_get(report->details, "user_paths"), NULL),
        .unlisted_paths = json_index(json_object_get(report->details, "unlisted_paths"), NULL),
        .refused_by_config = json_index(
            json_object_get(json_object_get(report->details, "custom_paths"), "refused"), NULL),
    };
    for (FindingType type = 0; type < FINDING_OTHER; type++) {
        coverage.has_measured[type] = scan_report_measured_type(report, type);
        coverage.has_tried[type] = report->is_ours ? scan_report_attempts(report, type) != NULL
                                                   : scan_report_value(report, type) != NULL;
        coverage.tried_paths[type] = json_index(scan_report_attempts(report, type), "path");
    }
    return coverage;
}

// A scan as another user has a home of its own, and may reach the first one all the same.
static bool is_in_another_home(const ScanReport *report, const Exposure *exposure,
                               const char *path) {
    Strings homes = json_get_texts(report->details, "homes");
    return *path && report->is_ours && path_within(exposure->item, "~") &&
           !path_is_absolute(str_or(str_after(exposure->scope, "user:"), "")) &&
           str_eq(portable_path(path, homes, NULL), path);
}

// A path that a new scan lacks may be one that its variables, its folder or its wildcards didn't
// lead it to. The doubt must never read as "closed".
static bool may_have_missed(const ScanCoverage *coverage, const Exposure *exposure) {
    const char *path = json_text_in(exposure->detail, "path"), *scope = str_or(exposure->scope, "");
    const char *in_project = path_within(exposure->item, ".");
    const char *project = json_text_in(coverage->report->details, "project");
    const char *here = in_project ? path_join(project, in_project) : path;
    bool is_elsewhere = *path && !str_eq(here, path) && exposure->type != FINDING_SOCKETS;
    bool is_uncertain = is_elsewhere || str_eq(scope, "other") || str_starts(scope, "user:$") ||
                        is_in_another_home(coverage->report, exposure, path) ||
                        json_object_get(coverage->unlisted_paths, str_after(scope, "user:"));
    return is_uncertain &&
           !json_object_get(coverage->tried_paths[exposure->type], is_elsewhere ? here : path);
}

static bool tries_user_path(const ScanCoverage *coverage, const Exposure *exposure) {
    const char *path = json_text_in(exposure->detail, "path");
    return json_object_get(coverage->user_paths, str_after(exposure->scope, "user:")) ||
           json_object_get(coverage->user_paths, path) ||
           json_object_get(coverage->tried_paths[exposure->type], path);
}

// A scope is the list that a path is from, the kernel's table, every_mount, an attempt of --config,
// or a key of `details`.
bool scan_looked_for(const ScanCoverage *coverage, const Exposure *exposure, bool is_new) {
    const ScanReport *report = coverage->report;
    const json_t *attempts = scan_report_attempts(report, exposure->type);
    const char *scope = exposure->scope;
    if (str_starts(scope, "config:"))
        return json_object_get(coverage->refused_by_config, str_after(scope, "config:")) != NULL;
    // One item that gave the old scan no answer must not excuse every opening of its kind.
    bool has_tried = !is_new && coverage->has_tried[exposure->type];
    if ((!has_tried && !coverage->has_measured[exposure->type]) ||
        (is_new && may_have_missed(coverage, exposure)))
        return false;
    if (!scope || str_eq(scope, "extended") || str_eq(scope, "other"))
        return !scope || report->is_ours;
    if (str_eq(scope, "table"))
        return report->is_ours ? str_eq(json_text_in(attempts, "method"), "table")
                               : coverage->knows_ports;
    if (str_eq(scope, "every_mount"))
        return coverage->is_newer;
    return str_starts(scope, "user:") ? tries_user_path(coverage, exposure)
                                      : json_object_get(report->details, scope) != NULL;
}
