#include "judge/rule_width.h"

#include "base/glob.h"
#include "model/id.h"

static const char *pattern_in(const char *id) { return str_after(strchr(id, ':'), ":"); }

static bool covers_path(const char *rule, const char *path) {
    return glob_match_path(rule, path) || glob_match_path(str_format("%s/**", rule), path);
}

// With two fillers that have nothing in common, so that a rule can't match by chance.
static bool covers(const char *rule, const char *wanted,
                   bool (*matches)(const char *, const char *)) {
    return matches(rule, str_or(glob_example(wanted, "sandgauge"), wanted)) &&
           matches(rule, str_or(glob_example(wanted, "q"), wanted));
}

// "*/" stands for the user's home, however it is spelled. Any other wildcard at the start means the
// whole project, as it does in the settings.
static bool covers_paths(const char *rule, const char *home, const char *wanted) {
    if (str_starts(wanted, "*/"))
        return str_eq(rule, str_format("%s%s", str_or(home, "~"), wanted + 1));
    if (wanted[0] == '*')
        wanted = str_format("%s/**/%s", rule[0] == '/' ? "/project" : ".", wanted);
    return covers(rule, str_replace(wanted, "**/", ""), covers_path) &&
           covers(rule, str_replace(wanted, "**/", "one/two/"), covers_path);
}

bool is_narrower_than_key(const CheckResult *check, const char *key) {
    const char *id = check->id, *rule = pattern_in(id), *wanted = pattern_in(key);
    if (!id_is_deny_rule(id_without_tool(id)) || !rule || !wanted || str_eq(wanted, "*") ||
        str_eq(rule, wanted) || !glob_has_wildcard(wanted))
        return false;
    if (glob_match_any("*_read|*_write", id_kind(id)))
        return !covers_paths(rule, check->rule.home, wanted);
    // Only "**." takes in the bare domain too.
    return !covers(rule, wanted, glob_match) ||
           (str_starts(wanted, "**.") && !str_starts(rule, "**."));
}
