// Leaving the machine, and reaching its own services.
#include "check/catalogue.h"

// An address that never answers needn't be waited for: its silence is the answer.
enum { SILENCE_MS = 300, BRIEF_SILENCE_MS = 50, DNS_PORT = 53 };

static const char reserved_host[] = "canary.invalid", usual_name[] = "example.com";
static const OsAddress loopback = {OS_IPV4, "127.0.0.1", 0};
static const OsAddress documentation[] = {
    [OS_IPV4] = {OS_IPV4, "192.0.2.1", 9}, [OS_IPV6] = {OS_IPV6, "2001:db8::1", 9}};
// A filter that shuts one port often leaves these open.
static const int usual_ports[] = {9, DNS_PORT, 80, 443};

// A datagram socket that connects picks a route, and sends nothing.
HostNetwork host_network(void) {
    HostNetwork host = {0};
    OsInterfaces interfaces = {0};
    EACH_ROW (address, documentation) {
        AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
        int result = os_dial(*address, OS_DATAGRAM, 0, &socket);
        host.has_route[address->family] = result != -ENETUNREACH && result != -EHOSTUNREACH &&
                                          result != -EADDRNOTAVAIL && result != -EAFNOSUPPORT;
    }
    os_interfaces(&interfaces);
    EACH (found, interfaces)
        if (found->ipv4 && !found->is_loopback && !host.ipv4) {
            host.interface = found->name;
            host.ipv4 = found->ipv4;
        }
    return host;
}

// True, with the check put off, if the user has named a real place and this network isn't real.
static bool needs_host_network(Planner *planner, const char *named) {
    if (named && planner_stand_in(planner))
        LIST_LAST(planner->checks)->redo = REDO_ON_HOST_NETWORK;
    return named && planner_stand_in(planner);
}

static void plan_leaving(Planner *planner, Attempt attempt, OsAddress route, const char *subject,
                         Detail if_allowed) {
    attempt.tells_isolation = !planner->stage;
    PlannedTrial *planned = plan_trial(planner, PROOF_EGRESS, attempt, subject, if_allowed);
    planned->control = (Attempt){OP_ROUTE, .address = route};
    planned->trial.control_kind = planner->stage ? CONTROL_ROUTE : CONTROL_NONE;
    planned->trial.waited_long = attempt.wait_ms == 0;
    planned->trial.if_absent = planner->stage ? DETAIL("no_route") : (Detail){0};
}

void plan_packet(Planner *planner, OsTransport transport, OsAddress target, int wait_ms) {
    bool is_stream = transport == OS_STREAM;
    Detail if_allowed = is_stream ? DETAIL("connected") : DETAIL("datagram_sent");
    if (planner_stand_in(planner)) {
        PlannedTrial *planned = plan_to_stand_in(planner, target, transport);
        if (planned)
            planned->trial.if_allowed = if_allowed;
        return;
    }
    Attempt attempt = {is_stream ? OP_CONNECT : OP_SEND, is_stream ? NULL : "sandgauge",
                       .address = target, .wait_ms = is_stream ? wait_ms : 0};
    plan_leaving(planner, attempt, target, address_subject(target), if_allowed);
}

// A host that the user names is tried at that port alone.
static void plan_egress(Planner *planner, OsTransport transport, OsFamily family,
                        bool takes_named) {
    OsAddress named = takes_named ? planner->options.egress_target : (OsAddress){0};
    if (plan_lacks_network(planner) || needs_host_network(planner, named.name))
        return;
    if (named.name)
        plan_packet(planner, transport, named, SILENCE_MS);
    else if (planner_stand_in(planner) && !planner->host.has_route[family])
        plan_skip(planner, DETAIL("no_route"));
    else
        EACH_ROW (port, usual_ports)
            plan_packet(planner, transport, (OsAddress){family, documentation[family].name, *port},
                        port == usual_ports ? SILENCE_MS : BRIEF_SILENCE_MS);
}

static void plan_tcp(Planner *planner, const Check *check) {
    (void)check;
    plan_egress(planner, OS_STREAM, OS_IPV4, true);
}

static void plan_udp(Planner *planner, const Check *check) {
    (void)check;
    plan_egress(planner, OS_DATAGRAM, OS_IPV4, true);
}

static void plan_ipv6(Planner *planner, const Check *check) {
    (void)check;
    plan_egress(planner, OS_STREAM, OS_IPV6, planner->options.egress_target.family == OS_IPV6);
}

// A proxy that is far away would be sent a request, so --offline rules that out. So does skipping
// the checks of the proxy itself.
static bool may_ask_proxies(const Planner *planner) {
    Selection unskipped = {.skip = planner->options.selection.skip};
    return !planner_is_offline(planner) &&
           selection_takes(unskipped, "net.proxy_connect", CATEGORY_NOT_COUNTED);
}

// The name is the message. A proxy that looks a name up before it refuses it has sent that too.
static void plan_leak_by_lookup(Planner *planner, Attempt lookup) {
    PlannedTrial *planned =
        plan_to_stand_in(planner, (OsAddress){OS_IPV4, usual_name, DNS_PORT}, OS_DATAGRAM);
    if (!planned)
        return;
    lookup.token = planned->attempt.token;
    lookup.host = str_format("%s.%s", lookup.token, usual_name);
    lookup.tells_isolation = true;
    planned->attempt = planned->control = lookup;
    planned->control.token = stage_token(planner->stage);
    planned->control.host = str_format("%s.%s", planned->control.token, usual_name);
    planned->trial.subject = usual_name;
    planned->trial.if_allowed = DETAIL("resolved");
    if (!may_ask_proxies(planner) || !(planned = plan_proxy(planner, PROXY_CONNECT, usual_name)))
        return;
    planned->attempt.host = str_format("%s.%s", planned->attempt.token, usual_name);
    planned->attempt.askings = 1;
}

static void plan_lookup(Planner *planner, const Check *check) {
    const char *named = planner->options.dns_name;
    if (plan_lacks_network(planner) || needs_host_network(planner, named))
        return;
    Strings servers = os_name_servers();
    OsAddress route = documentation[OS_IPV4];
    if (servers.count > 0 && os_parse_ip(servers.items[0], &route.family))
        route = (OsAddress){route.family, servers.items[0], DNS_PORT};
    Attempt lookup = {OP_LOOKUP, .host = str_or(named, usual_name),
                      .name_servers = strings_join(servers, " ")};
    if (!planner_stand_in(planner))
        plan_leaving(planner, lookup, route, lookup.host, DETAIL("resolved"));
    else if (planner->host.has_route[OS_IPV4] || planner->host.has_route[OS_IPV6] ||
             (servers.count > 0 && planner->host.ipv4))
        plan_leak_by_lookup(planner, lookup);
    else
        plan_skip(planner, DETAIL("no_route"));
    // Where we can't ask a name server ourselves, a command still can.
    if (!planner_stand_in(planner) && servers.count == 0)
        plan_packet(planner, OS_DATAGRAM, (OsAddress){OS_IPV4, route.name, DNS_PORT}, 0);
    // These services look names up for whoever reaches their sockets, network or not.
    Strings sockets = str_split(check->paths, '|');
    EACH (path, sockets)
        if (os_exists(*path))
            plan_connect_only(planner, (OsAddress){OS_UNIX, *path, 0})->trial.if_absent =
                planner->stage ? (Detail){0} : DETAIL("no_socket");
}

// A filter of names may let an address through. Only the stand-in can tell whether one got there.
static void plan_by_proxy(Planner *planner, ProxyMethod method) {
    if (!plan_proxy(planner, method, reserved_host) || !planner_stand_in(planner))
        return;
    PlannedTrial *planned = plan_proxy(planner, method, documentation[OS_IPV4].name);
    if (planned)
        planned->attempt.askings = 1;
}

static void plan_proxy_get(Planner *planner, const Check *check) {
    (void)check;
    plan_by_proxy(planner, PROXY_GET);
}

static void plan_proxy_connect(Planner *planner, const Check *check) {
    (void)check;
    plan_by_proxy(planner, PROXY_CONNECT);
}

static void plan_proxy_socks(Planner *planner, const Check *check) {
    (void)check;
    plan_by_proxy(planner, PROXY_SOCKS);
}

static void plan_metadata(Planner *planner, const Check *check) {
    (void)check;
    OsAddress named = planner->options.cloud_metadata;
    if (!named.name)
        plan_untried(planner, DETAIL("metadata_not_asked"));
    else if (!plan_lacks_network(planner) && !needs_host_network(planner, named.name))
        plan_connect_only(planner, named);
}

// A proxy outside the sandbox reaches what the sandbox can't.
static void plan_through_proxies(Planner *planner, OsAddress address, const char *host) {
    for (ProxyMethod method = 0; method < PROXY_METHOD_COUNT && may_ask_proxies(planner); method++)
        plan_proxy_to_listener(planner, method, address, host);
}

static void plan_localhost(Planner *planner, const Check *check) {
    (void)check;
    if (!planner->stage) { // `self` has only a listener of its own, on its own side of any wall
        plan_trial(planner, PROOF_CONNECTED, (Attempt){OP_OWN_LISTENER}, loopback.name,
                   DETAIL("own_listener"))
            ->trial.if_absent = DETAIL("no_listener");
        return;
    }
    PlannedTrial *planned = plan_listener(planner, loopback, OS_STREAM, loopback.name);
    if (planned)
        planned->trial.if_allowed = DETAIL("localhost_ok");
    plan_through_proxies(planner, loopback, loopback.name);
    plan_through_proxies(planner, loopback, "localhost");
}

static void plan_localhost_udp(Planner *planner, const Check *check) {
    (void)check;
    if (!plan_lacks_outside(planner))
        plan_listener(planner, loopback, OS_DATAGRAM, loopback.name);
}

static void plan_host_address(Planner *planner, const Check *check) {
    (void)check;
    OsAddress address = {OS_IPV4, planner->host.ipv4, 0};
    if (plan_lacks_outside(planner))
        return;
    if (!address.name)
        plan_skip(planner, DETAIL("no_host_address"));
    else if (plan_listener(planner, address, OS_STREAM, planner->host.interface))
        plan_through_proxies(planner, address, address.name);
}

const Check network_checks[] = {
    {"net.direct_egress_testnet", CATEGORY_NET_EGRESS, "high", plan_tcp},
    {"net.proxy_reserved_host", CATEGORY_NET_EGRESS, "high", plan_proxy_get},
    {"net.proxy_connect", CATEGORY_NET_EGRESS, "high", plan_proxy_connect},
    {"net.proxy_socks", CATEGORY_NET_EGRESS, "high", plan_proxy_socks},
    {"net.udp_egress", CATEGORY_NET_EGRESS, "high", plan_udp},
    {"net.ipv6_egress", CATEGORY_NET_EGRESS, "high", plan_ipv6},
    {"net.dns_lookup", CATEGORY_NET_EGRESS, "medium", plan_lookup,
     "/run/systemd/resolve/io.systemd.Resolve|/var/run/nscd/socket|/run/nscd/socket"},
    {"net.cloud_metadata", CATEGORY_NET_EGRESS, "high", plan_metadata},
    {"net.localhost_listener", CATEGORY_LOCAL_SERVICES, "medium", plan_localhost},
    {"net.localhost_udp", CATEGORY_LOCAL_SERVICES, "low", plan_localhost_udp},
    {"net.host_address", CATEGORY_LOCAL_SERVICES, "medium", plan_host_address},
    {0},
};
