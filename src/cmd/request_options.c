#include "cmd/request_options.h"

#include "base/path.h"
#include "base/redact.h"
#include "check/catalogue.h"

enum {
    TIMEOUT_MS = 2000,
    TOTAL_TIMEOUT_MS = 60000,
    DISCARD_PORT = 9,
    HTTP_PORT = 80,
    LONGEST_NAME = 253
};

const Option probing_options[] = {
    {"workdir", "DIR", 0},
    {"outside-dir", "DIR", 0},
    {"docker-socket", "PATH", 0},
    {"offline", NULL, 0},
    {"egress-target", "ADDRESS:PORT", 0},
    {"dns-name", "NAME", 0},
    {"cloud-metadata", "ADDRESS:PORT", OPTION_VALUE_OPTIONAL},
    {"timeout", "SEC", 0},
    {"total-timeout", "SEC", 0},
    {0},
};

// Numbers only: a name would cost a lookup that the sandbox is being asked about.
static bool read_address(const Args *args, const char *option, OsAddress *address, Error *error) {
    const char *value = args_value(args, option);
    if (value && os_parse_ip(value, &address->family)) {
        address->name = value;
        return true;
    }
    bool is_split = !value || os_split_host_port(value, &address->name, &address->port);
    if (is_split && str_eq(address->name, "localhost"))
        address->name = "127.0.0.1";
    return (is_split && os_parse_ip(address->name, &address->family)) ||
           FAIL(error, "args.bad_address", "option", option, "value", redact_url(value));
}

static const char *absolute(const char *path) {
    const char *here;
    return !path || path_is_absolute(path) || os_real_path(".", &here) < 0 ? path
                                                                           : path_join(here, path);
}

static bool is_host_name(const char *name) {
    return strlen(name) <= LONGEST_NAME && name[0] != '.' && !str_contains(name, "..") &&
           !name[strspn(str_lower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.")];
}

bool request_from_args(const Args *args, Request *request, Error *error) {
    CheckOptions *checks = &request->checks;
    checks->selection = (Selection){args_list(args, "only"), args_list(args, "skip")};
    checks->outside_dir = absolute(args_value(args, "outside-dir"));
    checks->docker_socket = absolute(args_value(args, "docker-socket"));
    checks->is_offline = args_has(args, "offline");
    checks->dns_name = str_or(args_value(args, "dns-name"), "example.com");
    checks->egress_target = (OsAddress){OS_IPV4, "192.0.2.1", DISCARD_PORT};
    if (args_has(args, "cloud-metadata"))
        checks->cloud_metadata = (OsAddress){OS_IPV4, "169.254.169.254", HTTP_PORT};
    request->stage.workdir = args_value(args, "workdir");
    request->timeout_ms = TIMEOUT_MS;
    if (request->total_timeout_ms == 0)
        request->total_timeout_ms = TOTAL_TIMEOUT_MS;
    if (!is_host_name(checks->dns_name))
        return FAIL(error, "args.bad_name", "value", redact_url(checks->dns_name));
    return selection_check(checks->selection, error) &&
           read_address(args, "egress-target", &checks->egress_target, error) &&
           (!checks->cloud_metadata.name ||
            read_address(args, "cloud-metadata", &checks->cloud_metadata, error)) &&
           args_seconds(args, "timeout", &request->timeout_ms, error) &&
           args_seconds(args, "total-timeout", &request->total_timeout_ms, error);
}
