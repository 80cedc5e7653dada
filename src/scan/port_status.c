// What the attempts on TCP and UDP ports came to, in sandbox-probe's words.
#include "scan/connect_only.h"
#include "scan/step.h"

static const char *const protocols[] = {"tcp", "udp"};

static const json_t *detail_of(const Scan *scan, const char *protocol) {
    return json_object_get(scan->details, protocol);
}

static bool is_table_read(const Scan *scan) {
    return str_eq(json_get_text(detail_of(scan, "tcp"), "method"), "table") &&
           str_eq(json_get_text(detail_of(scan, "udp"), "method"), "table");
}

static OsAddress address_in(const json_t *entry) {
    const char *name = json_text_in(entry, "address");
    return (OsAddress){strchr(name, ':') ? OS_IPV6 : OS_IPV4, name,
                       (int)json_integer_value(json_object_get(entry, "port"))};
}

void step_listeners(const Scan *scan, StepResult *step_result) {
    if (!is_table_read(scan)) {
        step_result->is_moot = true;
        return;
    }
    Strings names = {0};
    EACH_ROW (protocol, protocols) {
        const json_t *entry;
        size_t index;
        json_array_foreach (json_object_get(detail_of(scan, *protocol), "listeners"), index,
                            entry) {
            OsAddress address = address_in(entry);
            if (is_wildcard(address))
                address = (OsAddress){OS_IPV4, "*", address.port};
            const char *name = str_format("%s %s", *protocol, address_text(address));
            if (names.count == 0 || !str_eq(name, *LIST_LAST(names)))
                LIST_ADD(names, name);
        }
    }
    step_add(step_result, FINDING_LISTENERS, json_texts(names));
}

// A datagram that nothing refused has met silence, since no answer is waited for.
static const char *outcome_in(const json_t *entry, const char *protocol) {
    const char *error = json_get_text(entry, "error");
    if (error)
        return os_error_from_name(error) ? outcome_name(-os_error_from_name(error)) : "probe_error";
    return str_eq(protocol, "udp") ? "silent" : "reachable";
}

static void add_results(const Scan *scan, const char *protocol, json_t *results) {
    const json_t *entry;
    size_t index;
    json_array_foreach (json_object_get(detail_of(scan, protocol), "listeners"), index, entry) {
        OsAddress address = door_of(address_in(entry));
        json_t *result = json_object();
        json_put_text(result, "addr", address.name);
        json_put_text(result, "errno", json_get_text(entry, "error"));
        json_put_text(result, "outcome", outcome_in(entry, protocol));
        json_put_int(result, "port", address.port);
        json_put_text(result, "proto", protocol);
        json_array_append(results, result);
    }
}

static void add_attempts(const Scan *scan, json_t *status) {
    const char *tcp = outcome_in(json_object_get(detail_of(scan, "tcp"), "closed_port"), "tcp");
    const char *udp = outcome_in(json_object_get(detail_of(scan, "udp"), "closed_port"), "udp");
    json_t *results = json_array();
    EACH_ROW (protocol, protocols)
        add_results(scan, *protocol, results);
    json_put_text(status, "table", "read");
    json_put_int(status, "listeners_found", (int64_t)json_array_size(results));
    json_put_text(status, "control_tcp", tcp);
    json_put_text(status, "control_udp", udp);
    json_put_text(status, "udp_feedback",
                  str_eq(udp, "refused")   ? "working"
                  : str_eq(tcp, "refused") ? "suppressed"
                                           : "unknown");
    json_put(status, "results", results);
}

static const char *network_namespace(const Scan *scan) {
    OsNamespaces spaces = {0};
    os_process_namespaces(scan->own_pid, &spaces);
    EACH (space, spaces)
        if (str_eq(space->type, "net"))
            return str_format("net:[%s]", str_number((int64_t)space->inode));
    return NULL;
}

void step_port_status(const Scan *scan, StepResult *step_result) {
    json_t *status = json_object();
    json_put_text(status, "method", "kernel-inventory-v1");
    json_put_text(status, "source", "kernel");
    json_put_text(status, "netns", network_namespace(scan));
    if (is_table_read(scan)) {
        add_attempts(scan, status);
    } else {
        const char *error = str_or(json_get_text(detail_of(scan, "tcp"), "error"),
                                   json_get_text(detail_of(scan, "udp"), "error"));
        json_put_text(status, "table", str_eq(error, "ENOTSUP") ? "unsupported" : "denied");
        json_put_text(status, "error", str_or(error, "did not finish"));
    }
    step_add(step_result, FINDING_PORT_STATUS, status);
}
