#include "judge/rule_width.h"

#include "base/glob.h"
#include "model/id.h"

static const char *pattern_in(const char *id) { return str_after(strchr(id, ':'), ":"); }

static const char *example_of(const char *pattern) {
    return str_or(glob_example(pattern, "sandgauge"), pattern);
}

// A key that starts with a wildcard is taken from where the rule starts, and at any depth.
static bool covers_paths(const char *rule, const char *wanted) {
    static const char *const depths[] = {"", "one/two/"};
    if (wanted[0] == '*')
        wanted = str_format("%.*s/**/%s", (int)strcspn(rule, "/"), rule, wanted);
    EACH_ROW (depth, depths) {
        const char *path = example_of(str_replace(wanted, "**/", *depth));
        if (!glob_match_path(rule, path) && !glob_match_path(str_format("%s/**", rule), path))
            return false;
    }
    return true;
}

bool is_narrower_than_key(const char *id, const char *key) {
    const char *rule = pattern_in(id), *wanted = pattern_in(key);
    if (!id_is_deny_rule(id_without_tool(id)) || !rule || !wanted || str_eq(wanted, "*") ||
        str_eq(rule, wanted) || !glob_has_wildcard(wanted))
        return false;
    return glob_match_any("*_read|*_write", id_kind(id)) ? !covers_paths(rule, wanted)
                                                         : !glob_match(rule, example_of(wanted));
}
