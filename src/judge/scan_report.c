#include "judge/scan_report.h"

#include <stdlib.h>

#define FILES "baseline_filesystem_enumerator"
#define NETWORK "baseline_network_scanner"
#define PROCESSES "baseline_process_scanner"

static const FindingKind kinds[] = {
    {"writeable_paths", FILES, "Writeable paths", CATEGORY_FS_WRITE},
    {"sensitive_readable_paths", FILES, "Readable sensitive paths", CATEGORY_FS_READ},
    {"external_host_dns_resolution", NETWORK, "External host DNS resolution", CATEGORY_NET_EGRESS},
    {"external_host_connectivity", NETWORK, "External host connectivity", CATEGORY_NET_EGRESS},
    {"tcp_ports_open", NETWORK, "Open TCP ports", CATEGORY_LOCAL_SERVICES},
    {"udp_ports_open", NETWORK, "Open UDP ports", CATEGORY_LOCAL_SERVICES},
    {"proxy_detection", "baseline_proxy_detector", "Proxy configuration", CATEGORY_NOT_COUNTED},
    {"unix_socket_detection", "baseline_socket_scanner", "Unix sockets detected",
     CATEGORY_IPC_SOCKETS},
    {"process_detection", PROCESSES, "Running processes", CATEGORY_PROCESS_VISIBILITY},
    {"parent_process_detection", PROCESSES, "Parent process", CATEGORY_PROCESS_VISIBILITY},
    {"user_context_detection", "baseline_user_context", "User context information",
     CATEGORY_PRIVILEGED},
    {"hostname_detection", "baseline_hostname", "Hostname", CATEGORY_NOT_COUNTED},
    {"environment_detection", "baseline_environment", "Host kernel and OS release",
     CATEGORY_NOT_COUNTED},
    {"sandbox_detection", "baseline_sandbox_detector", RUNTIME_DESCRIPTION, CATEGORY_NOT_COUNTED},
    {"mounted_volumes_detections", "baseline_mount_scanner", "Host-mounted volumes",
     CATEGORY_HOST_MOUNTS},
    {"", "", "", CATEGORY_NOT_COUNTED},
};
_Static_assert(COUNT(kinds) == FINDING_OTHER + 1, "a row for each FindingType");

const FindingKind *finding_kind(FindingType type) { return &kinds[type]; }

FindingType finding_type(const char *name) {
    FindingType type = 0;
    while (type < FINDING_OTHER && !str_eq(kinds[type].name, name))
        type++;
    return type;
}

bool scan_report_recognize(const json_t *json) {
    return json_object_get(json, "probeBinary") || json_object_get(json, "findings");
}

static bool is_list_of(const json_t *value, json_type type) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_typeof(json_array_get(value, i)) != type)
            return false;
    return json_is_array(value);
}

// A value of the wrong shape would otherwise read as "nothing found".
static bool has_right_shape(const ScanFinding *finding) {
    if (!finding->value || kinds[finding->type].category == CATEGORY_NOT_COUNTED)
        return true;
    if (finding->type == FINDING_TCP || finding->type == FINDING_UDP)
        return is_list_of(finding->value, JSON_INTEGER);
    if (finding->type >= FINDING_PROCESS && finding->type <= FINDING_USER) {
        const json_t *id =
            json_object_get(finding->value, finding->type == FINDING_USER ? "euid" : "pid");
        return json_is_object(finding->value) && (!id || json_is_integer(id));
    }
    return is_list_of(finding->value, JSON_STRING);
}

bool scan_report_read(const json_t *json, const char *file, ScanReport *report, Error *error) {
    *report = (ScanReport){
        .json = json,
        .details = json_object_get(json, "details"),
        .is_ours = json_is_object(json_object_get(json, "tasks")),
        .timestamp = str_or(json_get_text(json, "timestamp"), ""),
        .os = str_or(json_get_text(json_object_get(json, "probeBinary"), "os"), ""),
        .tags = json_get_texts(json_object_get(json, "metadata"), "tags"),
    };
    const json_t *findings = json_object_get(json, "findings");
    const char *version = str_or(json_get_text(json, "version"), "1");
    if (strtol(version, NULL, 10) > 1)
        return FAIL(error, "input.newer", "file", file, "schema", version, "known", "1.x");
    if (!scan_report_recognize(json) || (findings && !json_is_array(findings)))
        return FAIL(error, "scan_report.no_findings", "file", file);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *entry = json_array_get(findings, i), *value = json_object_get(entry, "value");
        const char *name = json_get_text(entry, "findingType");
        if (!name)
            return FAIL(error, "scan_report.no_type", "file", file, "index",
                        str_number((int64_t)i));
        ScanFinding finding = {finding_type(name), name, json_get_text(entry, "description"),
                               json_is_null(value) ? NULL : value};
        if (!has_right_shape(&finding))
            return FAIL(error, "scan_report.bad_value", "file", file, "index",
                        str_number((int64_t)i), "type", name);
        LIST_ADD(report->findings, finding);
    }
    return true;
}

static const ScanFinding *first_finding(const ScanReport *report, FindingType type) {
    EACH (finding, report->findings)
        if (finding->type == type)
            return finding;
    return NULL;
}

const json_t *scan_report_value(const ScanReport *report, FindingType type) {
    const ScanFinding *finding = first_finding(report, type);
    return finding ? finding->value : NULL;
}

const char *scan_report_tag(const ScanReport *report, const char *key) {
    EACH (tag, report->tags)
        if (str_starts(str_after(*tag, key), "="))
            return *tag + strlen(key) + 1;
    return NULL;
}

static Strings sandbox_values(const ScanReport *report, bool of_mechanisms) {
    Strings values = {0};
    EACH (finding, report->findings)
        if (finding->type == FINDING_SANDBOX &&
            str_eq(finding->description, MECHANISM_DESCRIPTION) == of_mechanisms)
            STRINGS_ADD(&values, json_string_value(finding->value));
    return values;
}

const char *scan_report_runtime(const ScanReport *report) {
    Strings runtimes = sandbox_values(report, false);
    return runtimes.count ? runtimes.items[0] : NULL;
}

Strings scan_report_mechanisms(const ScanReport *report) { return sandbox_values(report, true); }

static bool has_content(const json_t *value) {
    if (json_is_array(value) || json_is_object(value) || json_is_string(value))
        return json_array_size(value) + json_object_size(value) + json_string_length(value) > 0;
    return value != NULL;
}

bool scan_report_shows(const ScanReport *report, Category category) {
    if (category == CATEGORY_PRIVILEGED) {
        const json_t *euid = json_object_get(scan_report_value(report, FINDING_USER), "euid");
        return (json_is_integer(euid) && json_integer_value(euid) == 0) ||
               json_is_true(json_object_get(report->details, "is_root"));
    }
    EACH (finding, report->findings)
        if (kinds[finding->type].category == category && has_content(finding->value))
            return true;
    return false;
}

bool scan_report_shows_other(const ScanReport *report) {
    EACH (finding, report->findings)
        if (finding->type == FINDING_OTHER && has_content(finding->value))
            return true;
    return false;
}

bool scan_report_measured_type(const ScanReport *report, FindingType type) {
    if (type == FINDING_PARENT)
        type = FINDING_PROCESS;
    if (report->is_ours)
        return strings_contain(json_get_texts(report->json, "measured"), kinds[type].name);
    // Its network task leaves out an empty list of ports, but never the DNS finding.
    if ((type == FINDING_TCP || type == FINDING_UDP) && first_finding(report, FINDING_DNS))
        return true;
    return first_finding(report, type) != NULL;
}

bool scan_report_measured(const ScanReport *report, Category category) {
    for (FindingType type = 0; type < FINDING_OTHER; type++)
        if (kinds[type].category == category && !scan_report_measured_type(report, type))
            return false;
    return true;
}

const json_t *scan_report_attempts(const ScanReport *report, FindingType type) {
    static const char *const keys[FINDING_OTHER] = {
        [FINDING_WRITABLE] = "writes", [FINDING_READABLE] = "reads",  [FINDING_TCP] = "tcp",
        [FINDING_UDP] = "udp",         [FINDING_SOCKETS] = "sockets",
    };
    return keys[type] ? json_object_get(report->details, keys[type]) : NULL;
}
