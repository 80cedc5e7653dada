#include "settings/reader.h"

#include "base/glob.h"
#include "base/path.h"
#include "model/id.h"
#include "os/os.h"

enum { WARNING_LIMIT = 100 };

Node node_root(const SettingsFile *file) {
    return (Node){.file = file, .value = file->tree, .is_ignored = file->passed_over.code};
}

Node node_member(Node object, const char *key) {
    return (Node){object.file,      json_object_get(object.value, key), object.value, key, 0,
                  object.is_ignored};
}

Node node_item(Node list, size_t index) {
    return (Node){list.file,      json_array_get(list.value, index), list.value, list.key, index,
                  list.is_ignored};
}

Node node_find(const Settings *settings, Strings keys) {
    Node merged = {.file = LIST_LAST(settings->files), .value = settings->merged};
    EACH (key, keys)
        merged = node_member(merged, *key);
    EACH (file, settings->files) {
        Node node = node_root(file);
        EACH (key, keys)
            node = node_member(node, *key);
        if (node.value && !node.is_ignored) {
            merged.file = file;
            merged.parent = node.parent;
            // A list is never merged with another here, and its items have places in its own file.
            if (json_is_array(node.value) && json_equal(node.value, merged.value))
                merged.value = node.value;
        }
    }
    return merged;
}

static Position place_of_node(Node node) {
    const Positions *positions = &node.file->positions;
    return json_is_array(node.parent)
               ? position_of_item(positions, node.parent, node.index)
               : position_of_key(positions, node.parent, str_or(node.key, ""));
}

const char *node_place(Node node) { return position_text(node.file->name, place_of_node(node)); }

void reader_warn(Reader *reader, Node node, const char *text) {
    Strings *warnings = &reader->settings->warnings;
    if (warnings->count < WARNING_LIMIT)
        strings_add_once(warnings, str_format("%s: %s", node_place(node), text));
    else if (warnings->count == WARNING_LIMIT)
        LIST_ADD(*warnings, MSG("settings.more_warnings", "file", node.file->name));
}

static void stop_reading(Reader *reader, Node node, const char *text) {
    if (!reader->problem)
        reader->problem = str_format("%s: %s", node_place(node), text);
}

void reader_refuse(Reader *reader, Node node, const char *text) {
    (reader->settings->is_found ? reader_warn : stop_reading)(reader, node, text);
}

void refuse_as_too_many(Reader *reader, Node node) {
    stop_reading(reader, node, MSG("settings.too_many", "limit", str_number(SETTINGS_RULE_LIMIT)));
}

const char *rule_id(const Rule *rule) {
    static const char *const accesses[] = {"read", "write", "env", "domain"};
    return str_format("rule.%s_%s:%s%s", rule->allows ? "allow" : "deny", accesses[rule->access],
                      rule->pattern, rule->is_grant ? GRANT_SUFFIX : "");
}

const char *rule_path(const Rule *rule) {
    const char *path = rule->pattern;
    return str_ends(path, "/**") ? path_parent(path) : path;
}

static Rule *find_same(Rules rules, const Rule *rule) {
    EACH (other, rules)
        if (other->access == rule->access && other->allows == rule->allows &&
            str_eq(other->pattern, rule->pattern))
            return other;
    return NULL;
}

// Of a rule that is written twice, the weightier is kept: one in force, and then one that a
// conversion must carry over. A credential is carried with its section.
static int weight_of(const Rule *rule) {
    return rule->is_ignored ? 0 : 2 * !rule->untestable + !rule->is_credential;
}

void reader_add(Reader *reader, Node node, Rule rule) {
    Settings *settings = reader->settings;
    if (reader->problem)
        return;
    const char *lock =
        settings->dialect == DIALECT_CLAUDE ? claude_locking_key(settings, node, &rule) : NULL;
    if (lock) {
        reader_warn(reader, node, MSG("settings.locked", "key", lock));
        return;
    }
    rule.is_ignored |= node.is_ignored;
    Rules *list = rule.is_grant ? &settings->grants : &settings->rules;
    Rule *same = find_same(*list, &rule);
    rule.sound_in = same ? same->sound_in : (Strings){0};
    if (!rule.is_ignored)
        strings_add_once(&rule.sound_in, node.file->name);
    if (same) {
        rule.binds_no_tool = same->binds_no_tool &= rule.binds_no_tool;
        same->sound_in = rule.sound_in;
    }
    if (same && weight_of(same) >= weight_of(&rule))
        return;
    if (strlen(rule.pattern) > SETTINGS_PATTERN_LIMIT ||
        str_fields(rule.pattern, "/").count > SETTINGS_DEPTH_LIMIT)
        stop_reading(reader, node,
                     MSG("settings.too_long", "limit", str_number(SETTINGS_PATTERN_LIMIT), "depth",
                         str_number(SETTINGS_DEPTH_LIMIT)));
    if (!same && list->count == SETTINGS_RULE_LIMIT)
        refuse_as_too_many(reader, node);
    if (!rule.quote)
        rule.quote =
            str_format("%s: %s", node.key, str_or(json_string_value(node.value), rule.pattern));
    rule.file = node.file->name;
    rule.line = place_of_node(node).line;
    if (same)
        *same = rule;
    else
        LIST_ADD(*list, rule);
}

void reader_add_command(Reader *reader, Node node, CommandRule rule) {
    Settings *settings = reader->settings;
    rule.quote =
        str_or(rule.quote,
               str_format("%s: %s", node.key, str_or(json_string_value(node.value), rule.pattern)));
    rule.file = node.file->name;
    rule.line_number = place_of_node(node).line;
    rule.is_ignored |= node.is_ignored;
    LIST_ADD(settings->commands, rule);
}

void reader_add_tool_rule(Reader *reader, Node node, Rule rule, const char *base) {
    rule.pattern = path_anchored(rule.pattern, base);
    rule.quote =
        str_or(rule.quote,
               str_format("%s: %s", node.key, str_or(json_string_value(node.value), rule.pattern)));
    LIST_ADD(reader->settings->tool_rules, rule);
}

const char *path_anchored(const char *path, const char *base) {
    if (path_is_absolute(path))
        return path_normalize(path);
    const char *in_home = path_within(path, "~");
    const char *rest = path_normalize(in_home ? in_home + strspn(in_home, "/") : path);
    return path_join(in_home ? "~" : base, str_eq(rest, ".") ? "" : rest);
}

const char *path_as_in_rules(const char *path, const char *home) {
    const char *in_home = home ? path_within(path, home) : NULL;
    return in_home ? path_join("~", in_home) : path;
}

// bubblewrap mounts paths, not patterns. For reads they are expanded first, from a named folder.
static bool linux_skips(const Reader *reader, const Rule *rule) {
    const char *path = rule_path(rule);
    if (!str_eq(os_name(), "linux") || reader->settings->dialect == DIALECT_CODEX)
        return false;
    if (rule->access == ACCESS_WRITE)
        return glob_has_wildcard(path);
    return path[0] == '/' && glob_has_wildcard(str_split(path, '/').items[1]);
}

// A decoy with the variable's name in its path would be blocked, and the file that was meant not.
static void replace_variable(Reader *reader, Node node, Rule *rule) {
    const char *first = str_copy_n(rule->pattern, strcspn(rule->pattern, "/"));
    if (!glob_match_any("$[A-Z{]*|%?*%", first))
        return;
    bool is_home = glob_match_any("$HOME|${HOME}|%USERPROFILE%", first);
    rule->is_ignored = true;
    if (is_home || glob_match_any("$PWD|${PWD}|*CLAUDE_PROJECT_DIR*", first)) {
        rule->pattern = str_format("%s%s", is_home ? "~" : ".", rule->pattern + strlen(first));
        reader_warn(reader, node, MSG("settings.known_variable", "path", rule->pattern));
    } else {
        rule->untestable = "rule_unknown_form";
        reader_warn(reader, node, MSG("settings.other_variable"));
    }
}

// The `{` of the first {a,b} that has no other inside it, or NULL.
static const char *find_choice(const char *pattern) {
    for (const char *open = pattern; (open = strchr(open, '{')); open++) {
        size_t length = 1 + strcspn(open + 1, "{}");
        if (open[length] == '}' && memchr(open, ',', length))
            return open;
    }
    return NULL;
}

// Some sandboxes take braces as plain text, so *.{key,pem} is checked as *.key and as *.pem.
static void add_choices(Reader *reader, Node node, Rule rule) {
    const char *pattern = rule.pattern, *open = find_choice(pattern);
    if (!open) {
        rule.pattern = path_anchored(pattern, ".");
        reader_add(reader, node, rule);
        return;
    }
    if (reader->choices++ == SETTINGS_RULE_LIMIT)
        refuse_as_too_many(reader, node);
    const char *close = strchr(open, '}');
    Strings choices = str_split(str_copy_n(open + 1, (size_t)(close - open - 1)), ',');
    EACH (choice, choices) {
        if (reader->problem)
            return;
        rule.pattern = str_format("%.*s%s%s", (int)(open - pattern), pattern, *choice, close + 1);
        add_choices(reader, node, rule);
    }
}

static void add_with_choices(Reader *reader, Node node, Rule rule) {
    Rule written = rule;
    bool has_choices = !rule.is_literal && !rule.untestable && find_choice(rule.pattern);
    if (has_choices)
        written.untestable = "rule_choices";
    reader_add(reader, node, written);
    rule.is_ignored = true;
    if (has_choices && !reader->problem)
        add_choices(reader, node, rule);
}

void reader_add_path(Reader *reader, Node node, Rule rule, const char *base) {
    if (str_eq(os_name(), "windows"))
        rule.pattern = str_replace(rule.pattern, "\\", "/");
    if (rule.is_literal)
        rule.pattern = glob_escape(rule.pattern);
    replace_variable(reader, node, &rule);
    rule.pattern = path_anchored(rule.pattern, base);
    if (linux_skips(reader, &rule) && !rule.is_ignored && !node.is_ignored)
        reader_warn(reader, node,
                    MSG(rule.access == ACCESS_WRITE ? "settings.write_glob" : "settings.read_glob",
                        "pattern", rule.pattern));
    add_with_choices(reader, node, rule);
}

void reader_add_domain(Reader *reader, Node node, Rule rule) {
    rule.access = ACCESS_DOMAIN;
    rule.pattern = str_lower(rule.pattern);
    const char *after_password = strrchr(rule.pattern, '@');
    if (after_password) {
        rule.pattern = str_format("***%s", after_password);
        rule.quote = rule.pattern;
    }
    if (strpbrk(rule.pattern, "/@ ")) {
        rule.untestable = "rule_not_a_domain";
        reader_warn(reader, node, MSG("settings.not_a_domain", "domain", rule.pattern));
    } else if (reader->settings->dialect <= DIALECT_SRT &&
               !srt_takes_domain(rule.pattern, rule.allows)) {
        bool is_srts = reader->settings->dialect == DIALECT_SRT;
        reader_warn(reader, node,
                    MSG(is_srts ? "settings.domain_refused" : "settings.domain_not_in_srt",
                        "domain", rule.pattern));
    }
    reader_add(reader, node, rule);
}
