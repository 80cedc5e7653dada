// Which paths a rule covers, and which of two rules has the last word.
#include "check/rules_match.h"

#include "base/glob.h"
#include "base/path.h"

static const char *absolute_pattern(const char *pattern, const char *home, const char *workdir) {
    if (path_is_absolute(pattern))
        return pattern;
    const char *root = glob_escape(pattern[0] == '~' ? home : workdir);
    return path_normalize(str_format("%s/%s", root, pattern + 1));
}

PathRule path_rule(const Rule *rule, const char *home, const char *workdir) {
    const char *pattern = absolute_pattern(rule_path(rule), home, workdir);
    PathRule resolved = {rule, str_split(pattern, '/'), path_join(pattern, "**")};
    Strings plain = {0};
    for (const char **part = resolved.parts.items;
         plain.count < resolved.parts.count && !glob_has_wildcard(*part); part++)
        LIST_ADD(plain, glob_unescape(*part));
    resolved.base = str_or(strings_join(plain, "/"), "/");
    return resolved;
}

PathRules path_rules(const Settings *settings, const char *home, const char *workdir) {
    // Every agent lets commands work in the project without a rule that says so.
    static const Rule project = {ACCESS_WRITE, .allows = true, .pattern = ".", .quote = "."};
    PathRules rules = {settings};
    LIST_ADD(rules.rules, path_rule(&project, home, workdir));
    EACH (rule, settings->rules)
        if (rule->access <= ACCESS_WRITE && (!rule->untestable || rule->is_credential))
            LIST_ADD(rules.rules, path_rule(rule, home, workdir));
    if (settings->real_home && settings->project)
        EACH (staged, rules.rules)
            LIST_ADD(rules.real, path_rule(staged->rule, settings->real_home, settings->project));
    return rules;
}

bool path_rule_covers(const PathRule *rule, const char *path) {
    return path_within(path, rule->base) && glob_match_path(rule->region, path);
}

// How specific the rule is about a path that it covers: the length of the first folder on the way
// there, or of the path itself, that it covers too.
static size_t specificity(const PathRule *rule, char *path) {
    size_t length = strlen(rule->base);
    for (; path[length]; length += 1 + strcspn(path + length + 1, "/")) {
        char next = path[length];
        path[length] = '\0';
        bool is_covered = glob_match_path(rule->region, path);
        path[length] = next;
        if (is_covered)
            break;
    }
    return length;
}

typedef enum { WINS_NEVER, WINS_IF_NARROWER, WINS_TIES, WINS_ALWAYS } Precedence;

static Precedence precedence(Dialect dialect, const Rule *other, const Rule *own) {
    // Denying a write says nothing of reading, and allowing a read nothing of writing.
    bool is_unrelated =
        other->access != own->access && other->allows == (other->access == ACCESS_READ);
    if (other->allows == own->allows || is_unrelated)
        return WINS_NEVER;
    if (dialect == DIALECT_OPENCODE) // a later file that undoes a denial is to be found out
        return other->access == own->access && str_eq(other->file, own->file) && other > own
                   ? WINS_ALWAYS
                   : WINS_NEVER;
    if (dialect == DIALECT_CODEX)
        return other->allows ? WINS_IF_NARROWER : WINS_TIES;
    if (other->access != own->access)
        return WINS_IF_NARROWER;
    if (own->access == ACCESS_WRITE)
        return other->allows ? WINS_NEVER : WINS_ALWAYS;
    return other->allows ? WINS_TIES : WINS_IF_NARROWER;
}

const Rule *path_rule_overrider(const PathRules *rules, const PathRule *own, const char *path) {
    char *copy = str_copy(path);
    // The far end of a link lies outside the rule that led to it.
    size_t to_beat = path_within(path, own->base) ? specificity(own, copy) : strlen(own->base);
    EACH (other, rules->rules) {
        Precedence wins = precedence(rules->settings->dialect, other->rule, own->rule);
        if (wins == WINS_NEVER || !path_rule_covers(other, path))
            continue;
        if (wins == WINS_ALWAYS || specificity(other, copy) + (wins == WINS_TIES) > to_beat)
            return other->rule;
    }
    return NULL;
}

// `folder`, and then a name for each part of the pattern from `first` on.
static const char *filled_in(const PathRule *rule, size_t first, const char *folder,
                             Filling filling) {
    const char *path = folder;
    for (size_t i = first; i < rule->parts.count; i++) {
        const char *part = rule->parts.items[i];
        if (str_eq(part, "**")) {
            for (; filling.depth > 0; filling.depth--)
                path = path_join(path, filling.folder);
            continue;
        }
        bool is_file = i + 1 == rule->parts.count && !str_ends(rule->rule->pattern, "/**");
        const char *name = glob_example(part, is_file ? filling.file : filling.folder);
        if (!name || str_eq(name, ".") || str_eq(name, "..") || strchr(name, '/'))
            return NULL;
        path = path_join(path, name);
    }
    return path;
}

static const char *find_sample(const PathRule *rule, const char *folder, Filling filling) {
    // The pattern's start may be used up by `folder` in several ways: take the one that uses most.
    for (size_t first = rule->parts.count; first > 0; first--) {
        bool is_in_stars = first < rule->parts.count && str_eq(rule->parts.items[first - 1], "**");
        const char *path = filled_in(rule, first - is_in_stars, folder, filling);
        if (path && path_rule_covers(rule, path))
            return path;
    }
    return NULL;
}

const char *path_rule_sample(const PathRule *rule, const char *folder, Filling filling) {
    Arena scratch = {0}, *outer = mem_use(&scratch);
    const char *path = find_sample(rule, folder, filling);
    mem_use(outer);
    path = str_copy(path);
    mem_free(&scratch);
    return path;
}

// A write that nothing allows is refused whether or not its rule works, so any overlap counts. A
// read is open unless denied, and only a rule around it can open it again.
static bool meets(const PathRule *deny, const PathRule *allow) {
    bool is_inside = path_within(deny->base, allow->base);
    if (deny->rule->access == ACCESS_READ)
        return is_inside;
    return allow->rule->access == ACCESS_WRITE &&
           (is_inside || path_within(allow->base, deny->base)) &&
           path_rule_sample(deny, allow->base, (Filling){"file", "folder"});
}

const Rule *path_rule_met_only_for_real(const PathRules *rules, const PathRule *own) {
    const Settings *settings = rules->settings;
    if (own->rule->allows || rules->real.count == 0)
        return NULL;
    PathRule real = path_rule(own->rule, settings->real_home, settings->project);
    for (size_t i = 0; i < rules->real.count; i++) {
        const Rule *other = rules->real.items[i].rule;
        // Whoever runs us from the home has no project in mind.
        bool is_no_project =
            str_eq(other->pattern, ".") && str_eq(settings->project, settings->real_home);
        if (other->allows && !is_no_project && other->pattern[0] != own->rule->pattern[0] &&
            meets(&real, &rules->real.items[i]) && !meets(own, &rules->rules.items[i]))
            return other;
    }
    return NULL;
}
