#include "cmd/network_options.h"

#include "base/redact.h"

enum { DISCARD_PORT = 9, HTTP_PORT = 80, LONGEST_NAME = 253, LONGEST_LABEL = 63 };

static bool is_host_name(const char *name) {
    Strings labels =
        str_split(str_ends(name, ".") ? str_copy_n(name, strlen(name) - 1) : name, '.');
    EACH (label, labels) {
        size_t length = strspn(str_lower(*label), "abcdefghijklmnopqrstuvwxyz0123456789-_");
        if (length == 0 || length > LONGEST_LABEL || (*label)[length])
            return false;
    }
    return strlen(name) <= LONGEST_NAME && !os_parse_ip(name, &(OsFamily){0});
}

bool args_dns_name(const Args *args, const char *usual, const char **name, Error *error) {
    *name = str_or(args_value(args, "dns-name"), usual);
    return is_host_name(*name) || FAIL(error, "args.bad_name", "value", redact_url(*name));
}

// Numbers only: a name would cost a lookup that the sandbox is being asked about.
static bool read_address(const Args *args, const char *option, OsAddress *address, Error *error) {
    const char *value = args_value(args, option);
    if (!value)
        return true;
    if (os_parse_ip(value, &address->family)) {
        address->name = value;
        return true;
    }
    bool is_split = os_split_host_port(value, &address->name, &address->port);
    if (is_split && str_eq(address->name, "localhost"))
        address->name = "127.0.0.1";
    return (is_split && os_parse_ip(address->name, &address->family)) ||
           FAIL(error, "args.bad_address", "option", option, "value", redact_url(value));
}

bool args_addresses(const Args *args, OsAddress *egress_target, OsAddress *cloud_metadata,
                    Error *error) {
    *egress_target = (OsAddress){OS_IPV4, "192.0.2.1", DISCARD_PORT};
    *cloud_metadata = args_has(args, "cloud-metadata")
                          ? (OsAddress){OS_IPV4, "169.254.169.254", HTTP_PORT}
                          : (OsAddress){0};
    return read_address(args, "egress-target", egress_target, error) &&
           read_address(args, "cloud-metadata", cloud_metadata, error);
}
