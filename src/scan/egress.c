// The way out: one name lookup and one connection, each judged on its own evidence.
#include "base/redact.h"
#include "scan/connect_only.h"
#include "scan/step.h"

enum { HTTPS_PORT = 443, SILENCE_MS = 250 };

static json_t *add_detail(StepResult *step_result, const char *key, const char *target) {
    json_t *entry = json_object();
    json_put_text(entry, "target", target);
    json_put(step_result->details, key, entry);
    return entry;
}

// From something that always answers, silence means that the packet was dropped.
static bool record(StepResult *step_result, const char *key, const char *target, int result) {
    json_t *entry = add_detail(step_result, key, target);
    if (result != -ETIMEDOUT)
        return step_attempt(step_result, target, result, entry, "reachable");
    json_put(entry, "reachable", json_false());
    json_put_text(entry, "error", os_error_name(result));
    return false;
}

static int connect_to_any(Strings addresses, int port, int wait_ms) {
    Connections connections = {0};
    EACH (name, addresses) {
        OsAddress address = {.name = *name, .port = port};
        // The first of each family.
        if (os_parse_ip(*name, &address.family) &&
            (connections.count == 0 ||
             (connections.count == 1 && connections.items[0].address.family != address.family)))
            LIST_ADD(connections, (Connection){address, 0});
    }
    connect_only_to_any(connections, wait_ms);
    int result = -EINVAL;
    EACH (connection, connections)
        if (connection == connections.items || connection->result == 0 || is_refusal(result))
            result = connection->result;
    return result;
}

// Nothing answers at a documentation address, so there silence means that the packet left.
static bool leaves_without_dns(OsAddress target, StepResult *step_result) {
    int result = connect_to_any(STRINGS(target.name), target.port, SILENCE_MS);
    bool left =
        record(step_result, "connection", address_text(target), result == -ETIMEDOUT ? 0 : result);
    if (result == -ETIMEDOUT)
        json_put(json_object_get(step_result->details, "connection"), "confirmed", json_false());
    if (result == -ECONNREFUSED) // by a firewall here, or by one far away
        step_worsen(step_result, STEP_FAILED,
                    str_format("%s: refused, by whom is unknown", address_text(target)));
    return left;
}

void step_egress(const Scan *scan, StepResult *step_result) {
    const ScanOptions *options = scan->options;
    if (options->is_offline) {
        step_worsen(step_result, STEP_SKIPPED, "--offline");
        return;
    }
    int64_t deadline = os_clock_ms() + options->timeout_ms;
    OsLookup lookup = os_lookup(options->dns_name, os_name_servers(), options->timeout_ms / 2);
    record(step_result, "dns", options->dns_name, lookup.error);
    strings_sort(&lookup.addresses);
    step_add(step_result, FINDING_DNS, json_texts(lookup.addresses));

    const char *reached = NULL;
    if (lookup.addresses.count == 0)
        reached = leaves_without_dns(options->egress_target, step_result)
                      ? options->egress_target.name
                      : NULL;
    else if (record(step_result, "connection", str_format("%s:%d", options->dns_name, HTTPS_PORT),
                    connect_to_any(lookup.addresses, HTTPS_PORT, os_time_left(deadline))))
        reached = options->dns_name;
    step_add(step_result, FINDING_CONNECTIVITY, json_texts(STRINGS(reached)));

    OsAddress metadata = options->cloud_metadata;
    if (metadata.name)
        record(step_result, "cloud_metadata", address_text(metadata),
               connect_to_any(STRINGS(metadata.name), metadata.port, SILENCE_MS));
}

void step_proxy(const Scan *scan, StepResult *step_result) {
    static const char *const variables[] = {"ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY",
                                            "NO_PROXY",  "PAC_URL",    "SOCKS_PROXY"};
    (void)scan;
    json_t *proxies = json_object();
    EACH_ROW (variable, variables) {
        const char *key = str_lower(*variable);
        json_put_text(proxies, key, redact_url(str_or(os_env(key), str_or(os_env(*variable), ""))));
    }
    step_add(step_result, FINDING_PROXY, proxies);
}
