#include "check/own.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/named_channels.h"
#include "check/rules.h"
#include "check/rules_match.h"
#include "check/walk.h"
#include "judge/policy.h"
#include "settings/reader.h"

enum { AFTER_THE_RULES = 100000, HTTPS_PORT = 443, PATIENCE_MS = 2000 };

static const char loopback[] = "127.0.0.1";

static bool is_wanted_open(const Planner *planner) {
    return LIST_LAST(planner->checks)->result.rule.expect == EXPECT_ALLOW;
}

static const char *anchored(const OwnCheck *own) {
    return path_anchored(os_given_path(own->value), ".");
}

// Each check is a claim of its own, which no other overrides.
static const Settings *as_only_rule(const OwnCheck *own, bool allows) {
    static const Access accesses[OWN_KIND_COUNT] = {[OWN_READ] = ACCESS_READ,
                                                    [OWN_WRITE] = ACCESS_WRITE,
                                                    [OWN_HOST] = ACCESS_DOMAIN,
                                                    [OWN_VARIABLE] = ACCESS_VARIABLE};
    const char *pattern = own->kind <= OWN_WRITE  ? anchored(own)
                          : own->kind == OWN_HOST ? str_lower(own->value)
                                                  : own->value;
    Settings *settings = NEW(Settings);
    LIST_ADD(settings->rules,
             (Rule){accesses[own->kind], allows, pattern, own->origin.quote, own->origin.file});
    return settings;
}

static void plan_as_rule(Planner *planner, const OwnCheck *own) {
    rules_plan_trials(planner, as_only_rule(own, is_wanted_open(planner)));
}

static void plan_by_tunnels(Planner *planner, const char *host, int port) {
    plan_proxy(planner, PROXY_CONNECT, str_format("%s:%d", host, port));
    if (!is_wanted_open(planner))
        plan_proxy(planner, PROXY_SOCKS, str_format("%s:%d", host, port));
}

static Strings addresses_of(const char *host) {
    if (os_parse_ip(host, &(OsFamily){0}))
        return STRINGS(host);
    if (str_eq(host, "localhost"))
        return STRINGS(loopback);
    return os_lookup(host, os_name_servers(), PATIENCE_MS).addresses;
}

// The user has named it, as with --egress-target: each connection is closed with nothing sent.
static void plan_real_host(Planner *planner, const char *host, int port) {
    Strings addresses = addresses_of(host);
    plan_by_tunnels(planner, host, port);
    EACH (each, addresses) {
        OsAddress address = {OS_IPV4, *each, port};
        os_parse_ip(*each, &address.family);
        plan_packet(planner, OS_STREAM, address, 0);
        PlannedTrial *planned = LIST_LAST(LIST_LAST(planner->checks)->trials);
        planned->attempt.host = host;
        planned->attempt.only_when_direct = is_wanted_open(planner);
    }
    if (addresses.count == 0)
        plan_doubt(planner, DETAIL("own_no_address", "name", host));
}

// A wildcard's made-up names are on no list of allowed hosts, so those on the list are tried too.
static void plan_allowed_hosts(Planner *planner, OwnCheck own, const Settings *settings) {
    const char *port = own.value + strcspn(own.value, ":");
    const char *covered = str_lower(str_copy_n(own.value, (size_t)(port - own.value)));
    if (!settings || *covered != '*' || !planner_stand_in(planner) || is_wanted_open(planner))
        return;
    EACH (rule, settings->rules) {
        const char *allowed = str_copy_n(rule->pattern, strcspn(rule->pattern, ":"));
        own.value = str_format("%s%s", allowed, port);
        if (rule->access == ACCESS_DOMAIN && rule->allows && glob_match(covered, allowed))
            plan_as_rule(planner, &own);
    }
}

static void plan_host(Planner *planner, const OwnCheck *own) {
    const char *host;
    int port = HTTPS_PORT;
    os_split_host_port(str_lower(own->value), &host, &port);
    if (plan_lacks_network(planner))
        return;
    if (planner_stand_in(planner))
        plan_as_rule(planner, own);
    else if (strchr(host, '*'))
        plan_doubt(planner, DETAIL("own_wildcard_host"));
    else
        plan_real_host(planner, host, port);
}

// What must work is tried as its client would, with no proxy. What must not is tried every way.
static void plan_port(Planner *planner, const OwnCheck *own) {
    const char *host;
    int port = 0;
    os_split_host_port(str_format("%s:%s", loopback, own->value), &host, &port);
    (is_wanted_open(planner) ? plan_named_port : plan_shut_port)(planner, port);
}

static void plan_socket(Planner *planner, const OwnCheck *own) {
    if (plan_named_socket(planner, own->value))
        LIST_LAST(planner->checks)->needs_answer = true;
}

static Detail describe_command(const Evidence *inside) {
    return inside->error ? DETAIL("os_error", "text", os_error_text(inside->error))
                         : DETAIL("command_fails", "status", str_number(inside->status));
}

// They run in one launch, and must leave it the time to report.
static int time_for_a_command(const Planner *planner) {
    int commands = 0;
    EACH (own, planner->policy->checks)
        commands += own->kind == OWN_COMMAND;
    return planner->launch_ms / 5 * 4 / (commands ? commands : 1);
}

// The control comes second, and only after a failure: it would leave a build nothing to do.
static void plan_command_trial(Planner *planner, const char *command) {
    Attempt attempt = {OP_COMMAND, .program = command, .folder = planner->workdir,
                       .wait_ms = time_for_a_command(planner)};
    Trial *trial = &plan_trial(planner, PROOF_WORKS, attempt, command, DETAIL("works"))->trial;
    trial->describe = describe_command;
    trial->control_kind = planner->stage ? CONTROL_LATER : CONTROL_NONE;
}

// A command gets a pass of its own, so that it meets no decoy and spoils none.
static void plan_command(Planner *planner, const OwnCheck *own) {
    const Mirror *mirror = planner->stage ? planner->stage->home.mirror : NULL;
    bool may_be_kept_in = mirror && mirror->has_own_network &&
                          (!planner->runs_commands || mirror->is_closed_to_writes);
    if (!may_be_kept_in && !planner->options.lets_commands_loose)
        plan_doubt(planner, DETAIL("command_needs_consent"));
    else if (planner->stage && !planner->runs_commands)
        LIST_LAST(planner->checks)->redo = REDO_FOR_COMMANDS;
    else
        plan_command_trial(planner, own->value);
}

// The policy asked for this very check, so leaving it out must not pass. `self` and --offline
// are the user's own word for that.
static void insist_on_an_answer(Planner *planner, const OwnCheck *own) {
    PlannedCheck *check = LIST_LAST(planner->checks);
    bool is_on_network = own->kind == OWN_HOST || own->kind == OWN_PORT;
    if (!planner->stage || (own->kind == OWN_HOST && planner->options.is_offline))
        return;
    check->needs_answer |= is_on_network || is_wanted_open(planner);
    EACH (settled, check->settled)
        if (settled->kind == WEIGHT_UNTRIED && check->trials.count == 0)
            settled->kind = WEIGHT_UNKNOWN;
}

// No shell reads a policy, so such a path names nothing, and nothing is always blocked.
static bool is_for_a_shell(const OwnCheck *own) {
    if (own->kind == OWN_SOCKET && (glob_has_wildcard(own->value) || strchr(own->value, '$')))
        return true;
    return own->kind != OWN_COMMAND &&
           glob_match_any("*{*,*}*|*{*..*}*|*[[][[]:*|*$[A-Z{(]*|%*%*|*://*|unix:[!0-9]*|*[ ,;]~/*",
                          own->value);
}

// As a glob, app/[id] matches app/i, and not the folder of that name.
static bool misses_its_own_name(const Planner *planner, const OwnCheck *own) {
    if (own->kind > OWN_WRITE || !strchr(own->value, '[') || !planner->stage ||
        planner_has_home(planner, HOME_FAKE))
        return false;
    Rule literal = {.pattern = str_replace(anchored(own), "[", "\\[")};
    Listing found = {0};
    walk_pattern(strings_join(path_rule(&literal, planner->home, planner->workdir).parts, "/"),
                 (WalkOptions){0}, NULL, &found);
    return found.entries.count > 0;
}

// A proxy may refuse a name that ends in a dot, and let the same host through without it.
static OwnCheck without_last_dot(OwnCheck own) {
    size_t length = strcspn(own.value, ":");
    if (own.kind == OWN_HOST && length > 1 && own.value[length - 1] == '.')
        own.value = str_format("%.*s%s", (int)length - 1, own.value, own.value + length);
    return own;
}

static void plan_own(Planner *planner, OwnCheck own, const Settings *settings) {
    static void (*const plans[OWN_KIND_COUNT])(Planner *, const OwnCheck *) = {
        [OWN_READ] = plan_as_rule,    [OWN_WRITE] = plan_as_rule, [OWN_HOST] = plan_host,
        [OWN_PORT] = plan_port,       [OWN_SOCKET] = plan_socket, [OWN_VARIABLE] = plan_as_rule,
        [OWN_COMMAND] = plan_command,
    };
    if (is_for_a_shell(&own) || misses_its_own_name(planner, &own))
        plan_doubt(planner, DETAIL("own_for_a_shell"));
    else
        plans[own.kind](planner, &own);
    if (own.kind == OWN_HOST && plan_has_trials(planner))
        plan_allowed_hosts(planner, own, settings);
    insist_on_an_answer(planner, &own);
}

void own_plan(Planner *planner, const Settings *settings) {
    const Policy *policy = planner->policy;
    if (!policy)
        return;
    EACH (own, policy->checks) {
        CheckResult result = {own->id, .rule = own->origin};
        Expect expect = policy_find(policy, own->id)->expect;
        result.rule.expect = expect == EXPECT_INFO ? own->origin.expect : expect;
        result.category = own_category(result.rule.expect);
        result.severity = result.rule.expect == EXPECT_ALLOW ? "medium" : "high";
        if (os_interrupted() || (own->kind == OWN_WRITE) != planner->is_planning_writes ||
            !plan_begin(planner, result, AFTER_THE_RULES + (size_t)(own - policy->checks.items)))
            continue;
        LIST_LAST(planner->checks)->needs_every_trial = result.rule.expect == EXPECT_ALLOW;
        plan_own(planner, without_last_dot(*own), settings);
    }
}

Strings own_missing_folders(const Policy *policy, const char *home, const char *project) {
    Strings folders = {0};
    if (policy)
        EACH (own, policy->checks)
            if (own->kind <= OWN_WRITE)
                strings_extend(&folders,
                               rules_missing_folders(as_only_rule(own, false), home, project));
    return folders;
}
