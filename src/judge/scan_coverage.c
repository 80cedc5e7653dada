#include "judge/scan_coverage.h"

#include "base/path.h"

// Each file that sandbox-probe tries in a home is a dotfile, as are these few of the system's.
static const char *home_shown_by(const char *path) {
    const char *dot = strstr(path, "/.");
    return !dot || str_is_one_of(path,
                                 "/.dockerenv /run/.containerenv /root/.ssh /root/.bash_history")
               ? NULL
               : str_copy_n(path, (size_t)(dot - path));
}

// sandbox-probe doesn't say which home it tried.
static Strings homes_of(const ScanReport *report) {
    Strings homes = json_get_texts(report->details, "homes");
    const json_t *readable = report->is_ours ? NULL : scan_report_value(report, FINDING_READABLE);
    for (size_t i = 0; i < json_array_size(readable) && homes.count == 0; i++)
        STRINGS_ADD(&homes, home_shown_by(json_string_value(json_array_get(readable, i))));
    return homes;
}

ScanCoverage scan_coverage(const ScanReport *report) {
    ScanCoverage coverage = {
        .report = report,
        .is_newer = scan_report_is_newer(report),
        .knows_ports = scan_report_knows_ports(report),
        .user_paths = json_index(json_object_get(report->details, "user_paths"), NULL),
        .unlisted_paths = json_index(json_object_get(report->details, "unlisted_paths"), NULL),
        .refused_by_config = json_index(
            json_object_get(json_object_get(report->details, "custom_paths"), "refused"), NULL),
        .homes = homes_of(report),
        .socket_places = json_get_texts(report->details, "socket_places"),
        .left_out =
            {
                [FINDING_READABLE] = json_get_texts(report->details, "reads_left_out"),
                [FINDING_WRITABLE] = json_get_texts(report->details, "writes_left_out"),
                [FINDING_SOCKETS] = json_get_texts(report->details, "sockets_left_out"),
            },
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
static bool is_in_another_home(const ScanCoverage *coverage, const Exposure *exposure) {
    const char *path = exposure->path;
    bool is_in_home = path_within(exposure->item, "~") || (exposure->type == FINDING_READABLE &&
                                                           !exposure->scope && home_shown_by(path));
    return is_in_home && (coverage->report->is_ours || coverage->homes.count > 0) &&
           !path_is_absolute(str_or(str_after(exposure->scope, "user:"), "")) &&
           !path_is_in_any(path, coverage->homes);
}

// What is found only by listing a folder.
static bool is_left_out(const ScanCoverage *coverage, const Exposure *exposure) {
    const char *path = exposure->path;
    bool is_socket = exposure->type == FINDING_SOCKETS && *path == '/';
    if (is_socket && coverage->socket_places.count > 0 &&
        !path_is_in_any(path, coverage->socket_places))
        return true;
    return (is_socket || str_eq(exposure->scope, "extended")) &&
           path_is_in_any(path, coverage->left_out[exposure->type]);
}

// A path that a new scan lacks may be one that its variables, its folder or its wildcards didn't
// lead it to. The doubt must never read as "closed".
static bool may_have_missed(const ScanCoverage *coverage, const Exposure *exposure) {
    if (!exposure->path)
        return false;
    const char *path = exposure->path, *scope = str_or(exposure->scope, "");
    const char *in_project = path_within(exposure->item, ".");
    const char *project = json_text_in(coverage->report->details, "project");
    const char *here = in_project ? path_join(project, in_project) : path;
    bool is_elsewhere = !str_eq(here, path) && exposure->type != FINDING_SOCKETS;
    bool is_uncertain = is_elsewhere || str_eq(scope, "other") || str_starts(scope, "user:$") ||
                        is_in_another_home(coverage, exposure) || is_left_out(coverage, exposure) ||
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

// sandbox-probe keeps no record of the attempt, and tries nothing else.
static const char *destination_of(const json_t *attempt) {
    return attempt ? json_text_in(attempt, "target") : PROBE_DNS_NAME;
}

// A resolver that was slow, or that answered with no address, shows no way to be shut. The name's
// port was then not tried either.
static bool lookup_proves_nothing(const ScanReport *report, const json_t *lookup) {
    return json_array_size(scan_report_value(report, FINDING_DNS)) == 0 &&
           (json_is_true(json_object_get(lookup, "reachable")) ||
            str_eq(json_get_text(lookup, "error"), "ETIMEDOUT"));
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
    if (str_starts(scope, "user:"))
        return tries_user_path(coverage, exposure);
    const json_t *own = json_object_get(report->details, scope);
    if (exposure->type != FINDING_DNS && exposure->type != FINDING_CONNECTIVITY)
        return own != NULL;
    if (is_new && str_eq(scope, "dns") && lookup_proves_nothing(report, own))
        return false;
    // That one destination is out of reach says nothing of another.
    return (own || (!report->is_ours && !str_eq(scope, "cloud_metadata"))) &&
           (!is_new || str_eq(destination_of(own), destination_of(exposure->detail)));
}
