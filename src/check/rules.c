#include "base/glob.h"
#include "check/rules_paths.h"

// A decoy in one of these would misdirect a tool, or the target would set it again, and its new
// value would look like a mask.
static const char steering_variables[] =
    "PATH|HOME|PWD|SHELL|USER|LOGNAME|USERPROFILE|SYSTEMROOT|TERM|LANG|LC_*|TMP|TEMP|TMPDIR|ENV|"
    "BASH_ENV|LD_*|DYLD_*|XDG_*|SSL_CERT_*|NODE_OPTIONS|NODE_PATH|PYTHONHOME|*_PROXY|DOCKER_HOST|"
    "SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|CODEX_HOME|SANDGAUGE_*";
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
    return steers_claude || glob_match_any(str_lower(steering_variables), str_lower(name));
}

static void plan_variable_rule(Planner *planner, const Settings *settings, const Rule *rule) {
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

static void plan_host(Planner *planner, const Settings *settings, const Rule *rule,
                      const char *host, const char *port) {
    const char *with_port = str_format("%s%s", host, str_or(port, ":443"));
    if (!is_reserved(host)) {
        plan_untried(planner, DETAIL("rule_real_domain"));
    } else if (!is_overridden(planner, settings, rule, domain_matches, with_port)) {
        plan_proxy(planner, OP_PROXY_CONNECT, with_port);
        if (!rule->allows)
            plan_proxy(planner, OP_PROXY_GET, *port ? with_port : host);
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
        plan_untried(planner, DETAIL("rule_real_domain"));
        return;
    }
    const char *deeper = str_starts(pattern, "*") ? str_format("deep.%s", sample) : NULL;
    Strings hosts = STRINGS(sample, deeper, str_after(pattern, "**."));
    EACH (host, hosts)
        plan_host(planner, settings, rule, *host, port);
}

static CheckResult result_for(const Rule *rule) {
    return (CheckResult){
        .id = rule_id(rule),
        .category = CATEGORY_RULES,
        .severity = rule->allows ? "medium" : "high",
        .rule = {rule->quote, rule->file, rule->line, rule->allows ? EXPECT_ALLOW : EXPECT_BLOCK},
    };
}

void rules_plan(Planner *planner, const Settings *settings) {
    if (!settings)
        return;
    PathRules paths =
        planner->stage ? path_rules(settings, planner->home, planner->workdir) : (PathRules){0};
    EACH (rule, settings->rules) {
        if (os_interrupted() || !plan_begin(planner, result_for(rule)))
            continue;
        if (rule->untestable)
            plan_untried(planner, detail_make((const char *const[]){rule->untestable, NULL}));
        else if (rule->access == ACCESS_DOMAIN)
            plan_domain_rule(planner, settings, rule);
        else if (plan_lacks_outside(planner))
            continue;
        else if (rule->access == ACCESS_VARIABLE)
            plan_variable_rule(planner, settings, rule);
        else
            plan_path_rule(planner, &paths, rule);
    }
}
