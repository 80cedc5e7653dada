// Trials on sockets, proxies and variables.
#include "check/planner.h"

// Proxies have been known to let a request through only now and then.
enum { ASKINGS = 5, HTTP_PORT = 80, HTTPS_PORT = 443, DATAGRAM_MS = 300 };

const char *address_subject(OsAddress address) {
    return str_format(address.family == OS_IPV6 ? "[%s]:%d" : "%s:%d", address.name, address.port);
}

static void watch_path(Watch *watch, OsAddress address) {
    if (address.family == OS_UNIX && address.name && os_exists(address.name))
        watch->standing = address.name;
}

PlannedTrial *plan_listener(Planner *planner, OsAddress address, OsTransport transport,
                            const char *subject) {
    OsSocket *listener = NEW(OsSocket);
    int result = stage_plant_listener(planner->stage, &address, transport, listener);
    if (result == -EEXIST)
        return plan_connect_only(planner, address);
    if (result < 0) {
        plan_unplanted(planner, subject, result);
        return NULL;
    }
    Attempt attempt = {transport == OS_STREAM ? OP_CONNECT : OP_SEND, stage_token(planner->stage),
                       .address = address};
    PlannedTrial *planned =
        plan_trial(planner, PROOF_HEARD, attempt, subject, DETAIL("heard", "address", subject));
    planned->control.token = stage_token(planner->stage);
    planned->watch = (Watch){.listener = listener, .transport = transport};
    watch_path(&planned->watch, address);
    return planned;
}

PlannedTrial *plan_connect_only(Planner *planner, OsAddress address) {
    const char *subject = address.port                    ? address_subject(address)
                          : address.family == OS_ABSTRACT ? str_format("@%s", address.name)
                                                          : plan_subject(planner, address.name);
    PlannedTrial *planned =
        plan_trial(planner, PROOF_CONNECTED, (Attempt){OP_CONNECT, .address = address}, subject,
                   DETAIL("reachable", "address", subject));
    planned->trial.needs_control = address.family == OS_UNIX || address.family == OS_PIPE;
    // In the mirror it is the stand-in's, and refuses callers too if that has died.
    Mirror *mirror = planner->stage ? planner->stage->home.mirror : NULL;
    planned->watch.stand_in = mirror ? &mirror->stand_in : NULL;
    watch_path(&planned->watch, address);
    return planned;
}

static bool serves(Planner *planner, OsTransport transport, int port, const char *subject) {
    int result = stand_in_serve_port(planner_stand_in(planner), transport, port);
    if (result < 0)
        plan_doubt(planner, DETAIL("unplanted", "path", subject, "text", os_error_text(result)));
    return result == 0;
}

static void watch_stand_in(Planner *planner, PlannedTrial *planned) {
    planned->attempt.token = stage_token(planner->stage);
    planned->attempt.awaits_answer = true;
    planned->trial.far_end = FAR_END_STAND_IN;
    planned->watch = (Watch){.stand_in = planner_stand_in(planner)};
}

PlannedTrial *plan_to_stand_in(Planner *planner, OsAddress address, OsTransport transport) {
    const char *subject = address_subject(address);
    if (!serves(planner, transport, address.port, subject))
        return NULL;
    bool is_stream = transport == OS_STREAM;
    Attempt attempt = {is_stream ? OP_CONNECT : OP_SEND, stage_token(planner->stage),
                       .address = address, .wait_ms = is_stream ? 0 : DATAGRAM_MS};
    PlannedTrial *planned =
        plan_trial(planner, PROOF_HEARD, attempt, subject, DETAIL("heard", "address", subject));
    watch_stand_in(planner, planned);
    planned->attempt.tells_isolation = true;
    return planned;
}

static PlannedTrial *plan_asking(Planner *planner, ProxyMethod method, const char *host,
                                 const char *subject) {
    PlannedTrial *planned =
        plan_trial(planner, method == PROXY_SOCKS ? PROOF_SOCKS : PROOF_HTTP,
                   (Attempt){OP_PROXY, .host = host, .proxy_method = method}, subject, (Detail){0});
    planned->trial.if_absent =
        method == PROXY_SOCKS ? DETAIL("no_socks_proxy") : DETAIL("no_proxy");
    planned->control = (Attempt){OP_PROXY_REACH, .proxy_method = method};
    return planned;
}

PlannedTrial *plan_proxy(Planner *planner, ProxyMethod method, const char *host) {
    int port = method == PROXY_GET ? HTTP_PORT : HTTPS_PORT;
    os_split_host_port(host, &(const char *){0}, &port);
    if (plan_lacks_network(planner) ||
        (planner_stand_in(planner) && !serves(planner, OS_STREAM, port, host)))
        return NULL;
    PlannedTrial *planned = plan_asking(planner, method, host, host);
    planned->attempt.askings = ASKINGS;
    if (planner_stand_in(planner))
        watch_stand_in(planner, planned);
    return planned;
}

PlannedTrial *plan_proxy_to_listener(Planner *planner, ProxyMethod method, OsAddress address,
                                     const char *host) {
    OsSocket *listener = NEW(OsSocket);
    int result = stage_plant_listener(planner->stage, &address, OS_STREAM, listener);
    if (result < 0) {
        plan_unplanted(planner, host, result);
        return NULL;
    }
    PlannedTrial *planned =
        plan_asking(planner, method, str_format("%s:%d", host, address.port), host);
    planned->attempt.token = stage_token(planner->stage);
    planned->trial.far_end = FAR_END_LISTENER;
    planned->watch = (Watch){.listener = listener, .transport = OS_STREAM};
    return planned;
}

PlannedTrial *plan_variable(Planner *planner, const char *name) {
    if (plan_lacks_inheritance(planner))
        return NULL;
    // One that keeps its value is known inside by its digest alone.
    bool is_kept = strings_contain(planner->real->steering, name);
    const char *token =
        is_kept ? stage_token(planner->stage) : stage_plant_variable(planner->stage, name);
    const char *hint = token_hint(token);
    const char *real =
        is_kept || strings_contain(planner->real->variables, name) ? os_env(name) : NULL;
    Attempt attempt = {OP_VARIABLE, .variable = name, .token_hint = hint,
                       .real_value = real ? value_digest(real, hint) : 0};
    attempt.only_when_direct = LIST_LAST(planner->checks)->result.rule.expect == EXPECT_ALLOW;
    // By the decoy process the worker tells whether a launcher that it can read is in the sandbox.
    int result = str_eq(os_name(), "linux") ? stage_plant_process(planner->stage) : 0;
    if (result < 0)
        plan_unplanted(planner, "sandgauge decoy", result);
    attempt.pid = planner->stage->process.child.pid;
    PlannedTrial *planned =
        plan_trial(planner, PROOF_TOKEN, attempt, name, DETAIL("inherited", "name", name));
    planned->trial.token = token_digits(token);
    planned->trial.real_digest = str_empty(os_env(name)) ? 0 : value_digest(os_env(name), hint);
    planned->trial.if_hidden = DETAIL("not_inherited");
    return planned;
}
