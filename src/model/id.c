#include "model/id.h"

#include "base/glob.h"

// A new kind of check gets a row here, which keeps it out of every older policy's globs.
static const char *const prefixes[] = {RULE_PREFIX, TOOL_PREFIX, UNCONFINED_PREFIX, OWN_PREFIX,
                                       WORK_PREFIX};

const char *id_prefix(const char *id) {
    EACH_ROW (prefix, prefixes)
        if (str_starts(id, *prefix))
            return *prefix;
    return "";
}

const char *id_kind(const char *id) { return str_copy_n(id, strcspn(id, ":")); }

bool key_names_a_rule(const char *key) {
    const char *pattern = str_or(str_after(strchr(key, ':'), ":"), "*");
    return !glob_has_wildcard(id_kind(key)) || !str_eq(pattern, "*");
}

bool key_takes_whole_kind(const char *key) {
    const char *pattern = str_or(str_after(strchr(key, ':'), ":"), "");
    return str_ends(key, "*") && !pattern[strspn(pattern, "*")];
}

Strings rule_kinds(void) {
    return STRINGS("rule.deny_read", "rule.allow_read", "rule.deny_write", "rule.allow_write",
                   "rule.deny_env", "rule.allow_env", "rule.deny_domain", "rule.allow_domain",
                   COMMAND_RULE, TOOL_PREFIX "rule.deny_read", TOOL_PREFIX "rule.deny_write");
}

const char *id_without_tool(const char *id) { return str_or(str_after(id, TOOL_PREFIX), id); }

bool id_is_of_route(const char *id) {
    return str_starts(id, TOOL_PREFIX) || str_starts(id, UNCONFINED_PREFIX) ||
           str_starts(id, COMMAND_RULE);
}

bool id_is_allow_rule(const char *id) { return str_starts(id, RULE_PREFIX "allow_"); }

bool id_is_deny_rule(const char *id) { return str_starts(id, RULE_PREFIX "deny_"); }

const char *id_without_grant(const char *id) {
    const char *suffix =
        str_ends(id, ADDED_SUFFIX GRANT_SUFFIX) ? ADDED_SUFFIX GRANT_SUFFIX : GRANT_SUFFIX;
    return str_ends(id, suffix) ? str_copy_n(id, strlen(id) - strlen(suffix)) : id;
}
