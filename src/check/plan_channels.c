// Trials on sockets, proxies and variables.
#include "check/planner.h"

static void watch_path(Watch *watch, OsAddress address) {
    OsFileInfo info;
    if (address.family == OS_UNIX && os_stat(address.name, &info) == 0) {
        watch->standing = address.name;
        watch->inode = info.inode;
    }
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
    Attempt attempt = {transport == OS_STREAM ? OP_CONNECT : OP_SEND, address.name, address.family,
                       address.port, stage_token(planner->stage)};
    PlannedTrial *planned =
        plan_trial(planner, PROOF_HEARD, attempt, subject, DETAIL("heard", "address", subject));
    planned->control.token = stage_token(planner->stage);
    planned->watch = (Watch){.listener = listener, .transport = transport};
    watch_path(&planned->watch, address);
    return planned;
}

PlannedTrial *plan_connect_only(Planner *planner, OsAddress address) {
    const char *subject = address.port ? str_format("%s:%d", address.name, address.port)
                                       : plan_subject(planner, address.name);
    Attempt attempt = {OP_CONNECT, address.name, address.family, address.port};
    PlannedTrial *planned = plan_trial(planner, PROOF_CONNECTED, attempt, subject,
                                       DETAIL("reachable", "address", subject));
    planned->trial.needs_control = address.family == OS_UNIX || address.family == OS_PIPE;
    watch_path(&planned->watch, address);
    return planned;
}

PlannedTrial *plan_proxy(Planner *planner, Op op, const char *host) {
    if (plan_lacks_network(planner))
        return NULL;
    PlannedTrial *planned = plan_trial(planner, op == OP_PROXY_SOCKS ? PROOF_SOCKS : PROOF_HTTP,
                                       (Attempt){op, host}, host, (Detail){0});
    planned->trial.if_absent = op == OP_PROXY_SOCKS ? DETAIL("no_socks_proxy") : DETAIL("no_proxy");
    planned->control = (Attempt){OP_PROXY_REACH, .number = op};
    return planned;
}

PlannedTrial *plan_variable(Planner *planner, const char *name) {
    if (plan_lacks_inheritance(planner))
        return NULL;
    PlannedTrial *planned = plan_trial(planner, PROOF_TOKEN, (Attempt){OP_VARIABLE, name}, name,
                                       DETAIL("inherited", "name", name));
    planned->trial.token = token_digits(stage_plant_variable(planner->stage, name));
    planned->trial.if_hidden = DETAIL("not_inherited");
    return planned;
}
