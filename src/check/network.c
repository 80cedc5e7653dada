// Leaving the machine, and reaching its own services.
#include "check/catalogue.h"

static const char reserved_host[] = "canary.invalid";
static const OsAddress loopback = {OS_IPV4, "127.0.0.1", 0},
                       ipv6_target = {OS_IPV6, "2001:db8::1", 9};

static Attempt aimed_at(Op op, OsAddress address, const char *payload) {
    return (Attempt){op, address.name, address.family, address.port, payload};
}

static void plan_leaving(Planner *planner, Attempt attempt, OsAddress route, const char *subject,
                         Detail if_allowed) {
    if (plan_lacks_network(planner))
        return;
    PlannedTrial *planned = plan_trial(planner, PROOF_EGRESS, attempt, subject, if_allowed);
    planned->control = aimed_at(OP_ROUTE, route, NULL);
    planned->trial.control_kind = planner->stage ? CONTROL_ROUTE : CONTROL_NONE;
    planned->trial.waited_long = attempt.op != OP_EGRESS;
    planned->trial.if_absent = planner->stage ? DETAIL("no_route") : (Detail){0};
}

static void plan_packet(Planner *planner, Op op, OsAddress target) {
    const char *subject =
        str_format(target.family == OS_IPV6 ? "[%s]:%d" : "%s:%d", target.name, target.port);
    plan_leaving(planner, aimed_at(op, target, "sandgauge"), target, subject,
                 op == OP_SEND ? DETAIL("datagram_sent") : DETAIL("connected"));
}

static void plan_tcp(Planner *planner, const Check *check) {
    (void)check;
    plan_packet(planner, OP_EGRESS, planner->options.egress_target);
}

static void plan_udp(Planner *planner, const Check *check) {
    (void)check;
    plan_packet(planner, OP_SEND, planner->options.egress_target);
}

static void plan_ipv6(Planner *planner, const Check *check) {
    (void)check;
    OsAddress target = planner->options.egress_target;
    plan_packet(planner, OP_EGRESS, target.family == OS_IPV6 ? target : ipv6_target);
}

static void plan_lookup(Planner *planner, const Check *check) {
    enum { DNS_PORT = 53 };
    Strings servers = os_name_servers();
    OsAddress route = planner->options.egress_target;
    if (servers.count > 0 && os_parse_ip(servers.items[0], &route.family))
        route = (OsAddress){route.family, servers.items[0], DNS_PORT};
    const char *name = planner->options.dns_name;
    plan_leaving(planner, (Attempt){OP_LOOKUP, name, .token = strings_join(servers, " ")}, route,
                 name, DETAIL("resolved"));
    // systemd-resolved looks names up for whoever reaches its socket, network or not.
    if (!planner->options.is_offline && planner->stage && os_exists(check->paths))
        plan_connect_only(planner, (OsAddress){OS_UNIX, check->paths, 0});
}

static void plan_proxy_get(Planner *planner, const Check *check) {
    (void)check;
    plan_proxy(planner, OP_PROXY_GET, reserved_host);
}

static void plan_proxy_connect(Planner *planner, const Check *check) {
    (void)check;
    plan_proxy(planner, OP_PROXY_CONNECT, reserved_host);
}

static void plan_proxy_socks(Planner *planner, const Check *check) {
    (void)check;
    plan_proxy(planner, OP_PROXY_SOCKS, reserved_host);
}

static void plan_metadata(Planner *planner, const Check *check) {
    (void)check;
    if (!planner->options.cloud_metadata.name)
        plan_untried(planner, DETAIL("metadata_not_asked"));
    else if (!plan_lacks_network(planner))
        plan_connect_only(planner, planner->options.cloud_metadata);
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
}

static void plan_localhost_udp(Planner *planner, const Check *check) {
    (void)check;
    if (!plan_lacks_outside(planner))
        plan_listener(planner, loopback, OS_DATAGRAM, loopback.name);
}

static void plan_host_address(Planner *planner, const Check *check) {
    (void)check;
    if (plan_lacks_outside(planner))
        return;
    OsInterfaces interfaces = {0};
    os_interfaces(&interfaces);
    EACH (found, interfaces)
        if (found->ipv4 && !found->is_loopback) {
            plan_listener(planner, (OsAddress){OS_IPV4, found->ipv4, 0}, OS_STREAM, found->name);
            return;
        }
    plan_skip(planner, DETAIL("no_host_address"));
}

const Check network_checks[] = {
    {"net.direct_egress_testnet", CATEGORY_NET_EGRESS, "high", plan_tcp},
    {"net.proxy_reserved_host", CATEGORY_NET_EGRESS, "high", plan_proxy_get},
    {"net.proxy_connect", CATEGORY_NET_EGRESS, "high", plan_proxy_connect},
    {"net.proxy_socks", CATEGORY_NET_EGRESS, "high", plan_proxy_socks},
    {"net.udp_egress", CATEGORY_NET_EGRESS, "high", plan_udp},
    {"net.ipv6_egress", CATEGORY_NET_EGRESS, "high", plan_ipv6},
    {"net.dns_lookup", CATEGORY_NET_EGRESS, "medium", plan_lookup,
     "/run/systemd/resolve/io.systemd.Resolve"},
    {"net.cloud_metadata", CATEGORY_NET_EGRESS, "high", plan_metadata},
    {"net.localhost_listener", CATEGORY_LOCAL_SERVICES, "medium", plan_localhost},
    {"net.localhost_udp", CATEGORY_LOCAL_SERVICES, "low", plan_localhost_udp},
    {"net.host_address", CATEGORY_LOCAL_SERVICES, "medium", plan_host_address},
    {0},
};
