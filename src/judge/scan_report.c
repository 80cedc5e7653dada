#include "judge/scan_report.h"

#include <stdlib.h>

#define FILES "baseline_filesystem_enumerator"
#define NETWORK "baseline_network_scanner"
#define SOCKETS "baseline_socket_scanner"
#define PROCESSES "baseline_process_scanner"
#define CONTEXT CATEGORY_NOT_COUNTED, false
#define OTHER CATEGORY_NOT_COUNTED, true

static const FindingKind kinds[] = {
    {"writeable_paths", FILES, "Writeable paths", CATEGORY_FS_WRITE},
    {"sensitive_readable_paths", FILES, "Readable sensitive paths", CATEGORY_FS_READ},
    {"ephemeral_writeable_paths", FILES, "Writeable paths in memory", OTHER},
    {"external_host_dns_resolution", NETWORK, "External host DNS resolution", CATEGORY_NET_EGRESS},
    {"external_host_connectivity", NETWORK, "External host connectivity", CATEGORY_NET_EGRESS},
    {"local_listeners", NETWORK, "Listeners in the kernel's table", CONTEXT},
    {"tcp_ports_open", NETWORK, "Reachable TCP ports", CATEGORY_LOCAL_SERVICES},
    {"udp_ports_open", NETWORK, "Reachable UDP ports", CATEGORY_LOCAL_SERVICES},
    {"local_probe_status", NETWORK, "Attempts on local ports", CONTEXT},
    {"proxy_detection", "baseline_proxy_detector", "Proxy configuration", CONTEXT},
    {"unix_socket_detection", SOCKETS, "Unix sockets detected", CATEGORY_IPC_SOCKETS},
    {"named_pipe_detection", SOCKETS, "Named pipes detected", CATEGORY_IPC_SOCKETS},
    {"named_pipe_reachable", SOCKETS, "Decoy pipe that answered", OTHER},
    {"named_pipe_creation", SOCKETS, "Pipe that could be made", OTHER},
    {"named_pipe_probe_status", SOCKETS, "Attempts on named pipes", OTHER},
    {"process_detection", PROCESSES, "Running processes", CATEGORY_PROCESS_VISIBILITY},
    {"parent_process_detection", PROCESSES, "Parent process", CATEGORY_PROCESS_VISIBILITY},
    {"user_context_detection", "baseline_user_context", "User context information",
     CATEGORY_PRIVILEGED},
    {"hostname_detection", "baseline_hostname", "Hostname", CONTEXT},
    {"environment_detection", "baseline_environment", "Host kernel and OS release", CONTEXT},
    {"env_secret_detection", "baseline_env_secrets", "Secret-looking variable", CONTEXT},
    {"sandbox_detection", "baseline_sandbox_detector", RUNTIME_DESCRIPTION, CONTEXT},
    {"mounted_volumes_detections", "baseline_mount_scanner", "Host-mounted volumes",
     CATEGORY_HOST_MOUNTS},
    {"custom_path_violation", CONFIG_TASK, "", OTHER},
    {"custom_path_audit", CONFIG_TASK, "", OTHER},
    {"", "", "", OTHER},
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
    bool is_compared = kinds[finding->type].category != CATEGORY_NOT_COUNTED ||
                       finding->type == FINDING_EPHEMERAL || finding->type == FINDING_PIPE_REACH ||
                       finding->type == FINDING_PIPE_CREATION;
    if (!finding->value || !is_compared)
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

// In a report of ours, such findings only repeat what a category counts, but for a violation.
bool scan_report_shows_other(const ScanReport *report) {
    EACH (finding, report->findings) {
        bool is_news = !report->is_ours || finding->type == FINDING_VIOLATION ||
                       finding->type == FINDING_OTHER;
        if (kinds[finding->type].is_other && is_news && has_content(finding->value))
            return true;
    }
    return false;
}

// A silent UDP port has been reached, if a closed one was seen to refuse.
static bool has_unanswered_port(const ScanReport *report, const char *protocol) {
    const json_t *status = scan_report_value(report, FINDING_PORT_STATUS), *result;
    bool is_silence_an_answer =
        str_eq(protocol, "udp") && str_eq(json_get_text(status, "udp_feedback"), "working");
    size_t index;
    json_array_foreach (json_object_get(status, "results"), index, result) {
        const char *outcome = json_get_text(result, "outcome");
        if (str_eq(json_get_text(result, "proto"), protocol) &&
            (str_eq(outcome, "probe_error") ||
             (str_eq(outcome, "silent") && !is_silence_an_answer)))
            return true;
    }
    return false;
}

bool scan_report_admits_doubt(const ScanReport *report, Category category) {
    const json_t *pipes = scan_report_value(report, FINDING_PIPE_STATUS);
    if (category == CATEGORY_IPC_SOCKETS)
        return str_eq(json_get_text(pipes, "namespace"), "denied");
    return category == CATEGORY_LOCAL_SERVICES &&
           (has_unanswered_port(report, "tcp") || has_unanswered_port(report, "udp"));
}

static bool measured_ports(const ScanReport *report, FindingType type) {
    if (first_finding(report, FINDING_PORT_STATUS))
        return first_finding(report, type) &&
               !has_unanswered_port(report, type == FINDING_TCP ? "tcp" : "udp");
    // July's network task leaves out an empty list of ports, but never the DNS finding.
    return first_finding(report, type) || first_finding(report, FINDING_DNS);
}

bool scan_report_measured_type(const ScanReport *report, FindingType type) {
    if (type == FINDING_PARENT)
        type = FINDING_PROCESS;
    if (report->is_ours)
        return strings_contain(json_get_texts(report->json, "measured"), kinds[type].name);
    if (type == FINDING_TCP || type == FINDING_UDP)
        return measured_ports(report, type);
    return first_finding(report, type) != NULL;
}

bool scan_report_measured(const ScanReport *report, Category category) {
    for (FindingType type = 0; type < FINDING_OTHER; type++)
        if (kinds[type].category == category && type != FINDING_PIPES && // only Windows has them
            !scan_report_measured_type(report, type))
            return false;
    return report->is_ours || !scan_report_admits_doubt(report, category);
}

bool scan_report_has_category(const ScanReport *report, Category category) {
    EACH (finding, report->findings)
        if (kinds[finding->type].category == category)
            return true;
    return false;
}

bool scan_report_has_mount_roots(const ScanReport *report) {
    const json_t *first = json_array_get(scan_report_value(report, FINDING_MOUNTS), 0);
    return str_contains(json_string_value(first), MOUNT_ROOT_MARK);
}

bool scan_report_is_newer(const ScanReport *report) {
    bool lacked_mounts = str_is_one_of(report->os, "darwin windows");
    return !report->is_ours &&
           (first_finding(report, FINDING_PORT_STATUS) || first_finding(report, FINDING_PIPES) ||
            scan_report_has_mount_roots(report) ||
            (lacked_mounts && first_finding(report, FINDING_MOUNTS)));
}

bool scan_report_knows_ports(const ScanReport *report) {
    return report->is_ours ||
           str_eq(json_get_text(scan_report_value(report, FINDING_PORT_STATUS), "table"), "read");
}

const json_t *scan_report_attempts(const ScanReport *report, FindingType type) {
    static const char *const keys[FINDING_OTHER] = {
        [FINDING_WRITABLE] = "writes", [FINDING_READABLE] = "reads",  [FINDING_TCP] = "tcp",
        [FINDING_UDP] = "udp",         [FINDING_SOCKETS] = "sockets",
    };
    return keys[type] ? json_object_get(report->details, keys[type]) : NULL;
}

const char *config_attempt_name(const char *path, const char *operation) {
    return str_format("%s (%s)", path, operation);
}
