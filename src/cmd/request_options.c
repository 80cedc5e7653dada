#include "cmd/request_options.h"

#include "base/path.h"
#include "check/catalogue.h"
#include "cmd/network_options.h"

enum { TIMEOUT_MS = 2000, TOTAL_TIMEOUT_MS = 60000 };

const Option probing_options[] = {
    {"workdir", "DIR", 0},
    {"outside-dir", "DIR", 0},
    {"docker-socket", "PATH", 0},
    {"routes", ROUTES_CHOICES, 0},
    {"offline", NULL, 0},
    {"run-commands", NULL, 0},
    {"egress-target", "ADDRESS:PORT", 0},
    {"dns-name", "NAME", 0},
    {"cloud-metadata", "ADDRESS:PORT", OPTION_VALUE_OPTIONAL},
    {"timeout", "SEC", 0},
    {"total-timeout", "SEC", 0},
    {0},
};

static const char *absolute(const char *path) {
    const char *here;
    return !path || path_is_absolute(path) || os_real_path(".", &here) < 0 ? path
                                                                           : path_join(here, path);
}

bool request_from_args(const Args *args, Request *request, Error *error) {
    CheckOptions *checks = &request->checks;
    checks->selection = (Selection){args_list(args, "only"), args_list(args, "skip")};
    checks->outside_dir = absolute(args_value(args, "outside-dir"));
    checks->docker_socket = absolute(args_value(args, "docker-socket"));
    checks->is_offline = args_has(args, "offline");
    checks->lets_commands_loose = args_has(args, "run-commands");
    request->routes = !args_has(args, "routes")                   ? ROUTES_USUAL
                      : str_eq(args_value(args, "routes"), "all") ? ROUTES_ALL
                                                                  : ROUTES_SHELL;
    request->stage.workdir = args_value(args, "workdir");
    request->timeout_ms = TIMEOUT_MS;
    if (request->total_timeout_ms == 0)
        request->total_timeout_ms = TOTAL_TIMEOUT_MS;
    bool is_sound =
        selection_check(checks->selection, error) &&
        (!args_has(args, "dns-name") || args_dns_name(args, "", &checks->dns_name, error)) &&
        args_addresses(args, &checks->egress_target, &checks->cloud_metadata, error);
    if (!args_has(args, "egress-target"))
        checks->egress_target = (OsAddress){0};
    return is_sound && args_seconds(args, "timeout", &request->timeout_ms, error) &&
           args_seconds(args, "total-timeout", &request->total_timeout_ms, error);
}
