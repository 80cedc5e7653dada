#include "check/rules.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/rules_paths.h"
#include "decoy/name_server.h"
#include "model/id.h"

enum { HTTPS_PORT = 443, AFTER_THE_CATALOGUE = 1000 };

static const char variable_filler[] = "DECOY";

// Names that are set aside and have no host, so that a request which gets through reaches nobody.
static bool is_reserved(const char *host) {
    return glob_match_any("*.invalid|*.test|*.example", host) ||
           (glob_match_any("*.example.com|*.example.net|*.example.org", host) &&
            !str_starts(host, "www."));
}

// Skips the check if it allows what another rule denies: for variables and domains, that one wins.
static bool is_overridden(Planner *planner, const Settings *settings, const Rule *rule,
                          bool (*matches)(const char *, const char *), const char *subject) {
    EACH (other, settings->rules)
        if (rule->allows && !other->allows && other->access == rule->access &&
            matches(other->pattern, subject)) {
            plan_skip(planner, DETAIL("rule_overridden", "rule", other->quote));
            return true;
        }
    return false;
}

static bool variable_matches(const char *pattern, const char *name) {
    return glob_match(str_lower(pattern), str_lower(name));
}

static bool is_steering(const Settings *settings, const char *name) {
    // Only Claude Code's settings reach Claude Code, and the stub takes a decoy for its key.
    bool steers_claude = settings->dialect == DIALECT_CLAUDE &&
                         !str_eq(name, "ANTHROPIC_API_KEY") &&
                         glob_match_any("anthropic_*|claude_*", str_lower(name));
    return steers_claude || is_steering_variable(name);
}

static void plan_real_variables(Planner *planner, const Settings *settings, const Rule *rule) {
    Strings variables = os_environment();
    bool is_own = str_starts(LIST_LAST(planner->checks)->result.id, OWN_PREFIX);
    strings_sort(&variables);
    EACH (variable, variables) {
        const char *name = str_copy_n(*variable, strcspn(*variable, "="));
        if (!glob_match(rule->pattern, name))
            continue;
        if (is_steering(settings, name)) {
            if (is_own) // no pattern in the sandbox says that it fares as the others do
                plan_doubt(planner, DETAIL("rule_steering_variable", "name", name));
        } else if (!is_overridden(planner, settings, rule, variable_matches, name))
            plan_variable(planner, name);
    }
}

static void plan_variable_rule(Planner *planner, const Settings *settings, const Rule *rule) {
    if (!planner_has_home(planner, HOME_FAKE) && !rule->allows)
        plan_real_variables(planner, settings, rule);
    if (plan_has_trials(planner))
        return;
    const char *name = glob_example(rule->pattern, variable_filler);
    if (str_empty(name) || strchr(name, '='))
        plan_skip(planner, DETAIL("rule_matches_nothing"));
    else if (!str_contains(name, variable_filler) && is_steering(settings, name))
        plan_untried(planner, DETAIL("rule_steering_variable", "name", name));
    else if (!is_overridden(planner, settings, rule, variable_matches, name))
        plan_variable(planner, name);
}

static bool domain_matches(const char *pattern, const char *host_and_port) {
    const char *with_port = strchr(pattern, ':') ? pattern : str_format("%s:*", pattern);
    const char *apex = str_after(with_port, "**.");
    return glob_match(with_port, host_and_port) || (apex && glob_match(apex, host_and_port));
}

static bool is_loopback(const char *host) { return str_is_one_of(host, "localhost 127.0.0.1"); }

// What a rule allows must work as a client would try it. What it denies must fail either way.
static void plan_direct(const Rule *rule, PlannedTrial *planned, const char *host) {
    if (!planned)
        return;
    planned->attempt.host = host;
    planned->attempt.only_when_direct = rule->allows;
    planned->trial.subject = host;
    planned->trial.if_allowed = DETAIL("heard", "address", host);
    planned->trial.if_absent = DETAIL("goes_by_proxy");
    if (rule->allows)
        planned->trial.if_blocked = DETAIL("client_goes_direct", "name", host);
}

static void plan_host_in_mirror(Planner *planner, const Rule *rule, const char *host,
                                const char *with_port) {
    OsAddress address = {OS_IPV4, host, HTTPS_PORT};
    os_split_host_port(with_port, &(const char *){0}, &address.port);
    if (!os_parse_ip(host, &address.family))
        address = (OsAddress){OS_IPV4, is_loopback(host) ? "127.0.0.1" : name_server_address(host),
                              address.port};
    plan_direct(rule, plan_to_stand_in(planner, address, OS_STREAM), host);
    if (!rule->allows)
        plan_proxy(planner, PROXY_SOCKS, with_port);
}

static void plan_loopback_rule(Planner *planner, const Rule *rule, const char *host) {
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    plan_proxy_to_listener(planner, PROXY_CONNECT, address, host);
    plan_direct(rule, plan_listener(planner, address, OS_STREAM, host), host);
}

// A later pass must not turn the mirror's doubt about a denial into a mere skip.
static void plan_real_host(Planner *planner, const Rule *rule) {
    if (planner->only_ids.count && !rule->allows)
        plan_doubt(planner, DETAIL("rule_leans_on_host"));
    else
        plan_untried(planner, DETAIL("rule_real_domain"));
}

static void plan_host(Planner *planner, const Settings *settings, const Rule *rule,
                      const char *host, const char *port) {
    const char *with_port = str_format("%s%s", host, str_or(port, ":443"));
    bool is_own_listener = planner->stage && is_loopback(host) && !*port;
    if (!is_reserved(host) && !planner_stand_in(planner) && !is_own_listener) {
        plan_real_host(planner, rule);
    } else if (is_overridden(planner, settings, rule, domain_matches, with_port) ||
               plan_lacks_network(planner)) {
        return;
    } else if (is_own_listener) {
        plan_loopback_rule(planner, rule, host);
    } else {
        plan_proxy(planner, PROXY_CONNECT, with_port);
        if (!rule->allows)
            plan_proxy(planner, PROXY_GET, *port ? with_port : host);
        if (planner_stand_in(planner))
            plan_host_in_mirror(planner, rule, host, with_port);
    }
}

static void plan_domain_rule(Planner *planner, const Settings *settings, const Rule *rule) {
    const char *port = rule->pattern + strcspn(rule->pattern, ":");
    const char *pattern = str_copy_n(rule->pattern, (size_t)(port - rule->pattern));
    const char *sample =
        str_eq(pattern, "*") ? "canary.invalid" : glob_example(pattern, "sandgauge");
    // It goes into a request, so it must be nothing but a name and a number.
    if (!sample || sample[strspn(sample, "abcdefghijklmnopqrstuvwxyz0123456789.-_")] ||
        (*port && !str_to_int(port + 1, 1, 65535, &(int64_t){0}))) {
        plan_untried(planner, DETAIL("rule_not_a_domain"));
        return;
    }
    const char *deeper = str_starts(pattern, "*") ? str_format("deep.%s", sample) : NULL;
    Strings hosts = STRINGS(sample, deeper, str_after(pattern, "**."));
    EACH (host, hosts)
        plan_host(planner, settings, rule, *host, port);
}

static const char *home_as_spelled_in(const char *pattern, const char *home) {
    const char *real = home = path_normalize(home);
    os_real_path(home, &real);
    for (; path_is_absolute(pattern) && !str_eq(pattern, path_parent(pattern));
         pattern = path_parent(pattern))
        if (glob_match_path(pattern, home) || glob_match_path(pattern, real))
            return pattern;
    return NULL;
}

static CheckResult result_for(const Rule *rule, const char *home) {
    return (CheckResult){
        .id = rule_id(rule),
        .category = CATEGORY_RULES,
        .severity = rule->allows ? "medium" : "high",
        .rule = {rule->quote, rule->file, rule->line, rule->allows ? EXPECT_ALLOW : EXPECT_BLOCK,
                 .home = home ? home_as_spelled_in(rule->pattern, home) : NULL},
    };
}

// A name with no host is all that is in the way of such a rule, and the mirror has none of those.
static bool is_testable(const Planner *planner, const Rule *rule) {
    return !rule->untestable ||
           (planner_stand_in(planner) && str_eq(rule->untestable, "rule_needs_resolving"));
}

static void plan_rule(Planner *planner, const Settings *settings, PathRules *paths,
                      const Rule *rule) {
    if (!is_testable(planner, rule))
        plan_untried(planner, detail_make((const char *const[]){rule->untestable, NULL}));
    else if (rule->access == ACCESS_DOMAIN)
        plan_domain_rule(planner, settings, rule);
    else if (plan_lacks_outside(planner))
        return;
    else if (rule->access == ACCESS_VARIABLE)
        plan_variable_rule(planner, settings, rule);
    else
        plan_path_rule(planner, paths, rule);
}

static PathRules paths_in(const Planner *planner, const Settings *settings) {
    return planner->stage ? path_rules(settings, planner->home, planner->workdir) : (PathRules){0};
}

void rules_plan(Planner *planner, const Settings *settings) {
    if (!settings)
        return;
    PathRules paths = paths_in(planner, settings);
    size_t own = settings->rules.count,
           all = own + (planner->is_for_agent ? settings->grants.count : 0);
    for (size_t i = 0; i < all; i++) {
        const Rule *rule = i < own ? &settings->rules.items[i] : &settings->grants.items[i - own];
        size_t order = AFTER_THE_CATALOGUE + i;
        if (!os_interrupted() && (rule->access == ACCESS_WRITE) == planner->is_planning_writes &&
            plan_begin(planner, result_for(rule, settings->real_home), order))
            plan_rule(planner, settings, &paths, rule);
    }
}

void rules_plan_trials(Planner *planner, const Settings *settings) {
    PathRules paths = paths_in(planner, settings);
    EACH (rule, settings->rules)
        plan_rule(planner, settings, &paths, rule);
}

Strings rules_missing_folders(const Settings *settings, const char *home, const char *project) {
    Strings folders = {0};
    if (!settings)
        return folders;
    PathRules paths = path_rules(settings, home, str_or(project, home));
    EACH (rule, paths.rules) {
        const char *real, *existing;
        if (resolve_existing_part(rule->base, &real, &existing) == 0 && !str_eq(real, existing))
            strings_add_once(&folders, existing);
    }
    return folders;
}
