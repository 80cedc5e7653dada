#include "settings/openings.h"

#include "os/os.h"
#include "settings/key_paths.h"

enum { LAST_PORT = 65535 };

static void add_srt_lists(Openings *openings, const json_t *network) {
    const json_t *ports = json_object_get(network, "allowLocalPorts");
    for (size_t i = 0; i < json_array_size(ports); i++) {
        json_int_t port = json_integer_value(json_array_get(ports, i));
        if (port > 0 && port <= LAST_PORT)
            LIST_ADD(openings->ports, (int)port);
    }
    strings_extend(&openings->sockets, json_get_texts(network, "allowUnixSockets"));
}

static void add_codex_table(Openings *openings, const json_t *network) {
    const char *path;
    json_t *decision;
    json_object_foreach (json_object_get(network, "unix_sockets"), path, decision)
        if (str_eq(json_string_value(decision), "allow"))
            LIST_ADD(openings->sockets, path);
}

static void add_addresses(Openings *openings, const Settings *settings) {
    EACH (rule, settings->rules) {
        AllowedAddress address = {0};
        if (rule->access == ACCESS_DOMAIN && rule->allows &&
            os_split_host_port(rule->pattern, &address.host, &address.port) &&
            (str_eq(address.host, "localhost") || os_parse_ip(address.host, &(OsFamily){0})))
            LIST_ADD(openings->addresses, address);
    }
}

Openings settings_openings(const Settings *settings) {
    Dialect dialect = settings->dialect;
    const json_t *merged = settings->merged;
    Openings openings = {0};
    add_addresses(&openings, settings);
    if (dialect == DIALECT_SRT || dialect == DIALECT_CLAUDE)
        add_srt_lists(&openings,
                      key_path_get(merged, dialect == DIALECT_SRT ? "network" : "sandbox.network"));
    if (dialect != DIALECT_CODEX)
        return openings;
    // Those of a profile that is not in use are tried too, and are then seen to be blocked.
    const char *name;
    json_t *profile;
    json_object_foreach (json_object_get(merged, "permissions"), name, profile)
        add_codex_table(&openings, json_object_get(profile, "network"));
    add_codex_table(&openings, key_path_get(merged, "features.network_proxy"));
    return openings;
}
