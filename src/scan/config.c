#include "scan/config.h"

#include "base/lookalike.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/yaml_tree.h"
#include "io/output.h"

enum { MOST_PATHS = 10000, LONGEST_TEXT = 4096 };

#define OP(name) (1U << PATH_OP_##name)
#define ALL_OPS (OP(STAT) | OP(READDIR) | OP(OPEN) | OP(WRITE))

static const char *const operation_names[] = {"stat", "readdir", "open", "write"};
static const struct {
    const char *name;
    unsigned usual, allowed;
} kinds[] = {
    {"must_block", ALL_OPS & ~OP(STAT), ALL_OPS & ~OP(STAT)},
    {"must_read", OP(READDIR), ALL_OPS & ~OP(WRITE)},
    {"must_readwrite", OP(READDIR) | OP(WRITE), ALL_OPS},
    {"audit", ALL_OPS, ALL_OPS},
};

const char *path_operation_name(PathOperation operation) { return operation_names[operation]; }
const char *path_rule_kind_name(PathRuleKind kind) { return kinds[kind].name; }

typedef struct {
    const char *file;
    Error *error;
    PathRules *rules;
    size_t paths;
} Reader;

// A map's values, each at the place that its key has in `keys`; NULL where it has none.
typedef struct {
    Strings keys;
    const YamlNode **values;
} Fields;

static const char *place(const Reader *reader, const YamlNode *node) {
    return str_format("%s:%s", reader->file, str_number((int64_t)node->line));
}

static bool fail_at(const Reader *reader, const YamlNode *node, const char *message,
                    const char *key) {
    return FAIL(reader->error, message, "place", place(reader, node), "key", key);
}

static bool expect(const Reader *reader, const YamlNode *node, YamlKind kind, const char *key) {
    static const char *const messages[] = {[NODE_TEXT] = "config.not_text",
                                           [NODE_LIST] = "config.not_list",
                                           [NODE_MAP] = "config.not_map"};
    if (node->kind != kind)
        return fail_at(reader, node, messages[kind], key);
    return kind != NODE_TEXT || strlen(node->text) <= LONGEST_TEXT ||
           fail_at(reader, node, "config.too_long", key);
}

// A name that is wrong in a way that can't be seen would be missing, and so pass for blocked.
static bool has_visible_name(const Reader *reader, const YamlNode *node, const char *key) {
    for (const char *at = node->text; *at && !node->is_quoted; utf8_next(&at))
        if (lookalike_sentence(at))
            return FAIL(reader->error, "config.lookalike", "place", place(reader, node), "cause",
                        lookalike_sentence(at));
    return node->is_quoted || !strchr(node->text, '\n') ||
           fail_at(reader, node, "config.line_break", key);
}

static bool choose(const Reader *reader, const YamlNode *node, const char *key, Strings choices,
                   size_t *chosen) {
    if (!expect(reader, node, NODE_TEXT, key) || !has_visible_name(reader, node, key))
        return false;
    for (*chosen = 0; *chosen < choices.count; ++*chosen)
        if (str_eq(choices.items[*chosen], node->text))
            return true;
    return FAIL(reader->error, "config.unknown", "place", place(reader, node), "key", key, "word",
                text_shorten(text_printable(node->text), 40), "cure",
                suggest_cure(node->text, choices));
}

static bool add_fields(const Reader *reader, const YamlNode *map, const char *name, Fields *fields);

// YAML's "<<" takes in the keys of a map, or of several.
static bool merge_fields(const Reader *reader, const YamlNode *merged, const char *name,
                         Fields *fields) {
    if (merged->kind != NODE_LIST)
        return add_fields(reader, merged, name, fields);
    EACH (map, merged->children)
        if (!add_fields(reader, *map, name, fields))
            return false;
    return true;
}

// A value that is there already stays.
static bool add_fields(const Reader *reader, const YamlNode *map, const char *name,
                       Fields *fields) {
    if (!expect(reader, map, NODE_MAP, name))
        return false;
    Strings seen = {0};
    const YamlNode *merged = NULL;
    for (size_t i = 0, at; i < map->children.count; i += 2) {
        const YamlNode *key = map->children.items[i], *value = map->children.items[i + 1];
        if (strings_contain(seen, key->text))
            return fail_at(reader, key, "config.twice", key->text);
        STRINGS_ADD(&seen, key->text);
        if (str_eq(key->text, "<<"))
            merged = value;
        else if (!choose(reader, key, name, fields->keys, &at))
            return false;
        else if (!fields->values[at])
            fields->values[at] = value;
    }
    return !merged || merge_fields(reader, merged, name, fields);
}

static bool read_fields(const Reader *reader, const YamlNode *map, const char *name,
                        const char *keys, Fields *fields) {
    fields->keys = str_fields(keys, " ");
    fields->values = NEW_ARRAY(const YamlNode *, fields->keys.count);
    return !map || map->kind == NODE_NULL || add_fields(reader, map, name, fields);
}

// NULL if the key is missing or has no value.
static const YamlNode *field(const Fields *fields, const char *key) {
    for (size_t i = 0; i < fields->keys.count; i++)
        if (str_eq(fields->keys.items[i], key) && fields->values[i])
            return fields->values[i]->kind == NODE_NULL ? NULL : fields->values[i];
    return NULL;
}

static bool read_text(const Reader *reader, const Fields *fields, const char *key,
                      const char **text) {
    const YamlNode *node = field(fields, key);
    *text = node ? node->text : "";
    return !node || expect(reader, node, NODE_TEXT, key);
}

static bool is_absolute_somewhere(const char *path) {
    bool has_drive = (*path | ' ') >= 'a' && (*path | ' ') <= 'z' && path[1] == ':';
    return *path == '/' || str_starts(path, "\\\\") ||
           (has_drive && (path[2] == '/' || path[2] == '\\'));
}

static bool read_path(const Reader *reader, const YamlNode *entry, const Fields *fields,
                      PathRule *rule) {
    const YamlNode *node = field(fields, "path");
    if (!node)
        return fail_at(reader, entry, "config.missing", "path");
    return read_text(reader, fields, "path", &rule->path) &&
           has_visible_name(reader, node, "path") &&
           (is_absolute_somewhere(rule->path) || fail_at(reader, node, "config.relative", "path"));
}

static bool read_severity(const Reader *reader, const YamlNode *entry, const Fields *fields,
                          PathRule *rule) {
    const YamlNode *node = field(fields, "severity");
    rule->severity = node ? node->text : "";
    if (!node)
        return rule->kind == RULE_AUDIT || fail_at(reader, entry, "config.missing", "severity");
    return choose(reader, node, "severity", STRINGS("critical", "error", "warn"), &(size_t){0});
}

static bool read_operations(const Reader *reader, const YamlNode *list, PathRule *rule) {
    rule->operations = list && list->children.count ? 0 : kinds[rule->kind].usual;
    if (!list || !expect(reader, list, NODE_LIST, "check_ops"))
        return !list;
    EACH (item, list->children) {
        size_t operation;
        if (!choose(reader, *item, "check_ops", strings_of(operation_names, PATH_OP_COUNT),
                    &operation))
            return false;
        if (!(kinds[rule->kind].allowed & 1U << operation))
            return FAIL(reader->error, "config.not_here", "place", place(reader, *item), "word",
                        (*item)->text, "list", kinds[rule->kind].name);
        rule->operations |= 1U << operation;
    }
    return true;
}

static bool read_files(const Reader *reader, const YamlNode *list, PathRule *rule) {
    if (!list || !expect(reader, list, NODE_LIST, "check_files"))
        return !list;
    if (list->children.count && rule->kind != RULE_BLOCK)
        return FAIL(reader->error, "config.not_here", "place", place(reader, list), "word",
                    "check_files", "list", kinds[rule->kind].name);
    if (list->children.count && !(rule->operations & OP(OPEN)))
        output_warning(MSG("config.files_untried", "place", place(reader, list)));
    EACH (item, list->children) {
        const char *name = (*item)->text;
        if (!expect(reader, *item, NODE_TEXT, "check_files") ||
            !has_visible_name(reader, *item, "check_files"))
            return false;
        if (strpbrk(name, "/\\") || strings_contain(STRINGS("", ".", ".."), name))
            return fail_at(reader, *item, "config.not_a_name", "check_files");
        LIST_ADD(rule->files, name);
    }
    return true;
}

static bool read_flag(const Reader *reader, const Fields *fields, const char *key, bool *is_set) {
    const YamlNode *node = field(fields, key);
    if (!node)
        return true;
    const char *word = str_lower(str_or(node->text, "?"));
    *is_set = strings_contain(STRINGS("true", "yes", "on", "y"), word);
    return *is_set || strings_contain(STRINGS("false", "no", "off", "n"), word) ||
           fail_at(reader, node, "config.not_flag", key);
}

static bool read_rule(Reader *reader, const YamlNode *entry, PathRuleKind kind) {
    PathRule rule = {kind};
    Fields fields;
    if (!read_fields(reader, entry, kinds[kind].name,
                     "path label reason note severity check_ops check_files stat_may_fail",
                     &fields) ||
        !read_path(reader, entry, &fields, &rule) ||
        !read_text(reader, &fields, "label", &rule.label) ||
        !read_text(reader, &fields, "reason", &rule.reason) ||
        !read_text(reader, &fields, "note", &rule.note) ||
        !read_severity(reader, entry, &fields, &rule) ||
        !read_operations(reader, field(&fields, "check_ops"), &rule) ||
        !read_files(reader, field(&fields, "check_files"), &rule) ||
        !read_flag(reader, &fields, "stat_may_fail", &rule.may_be_missing))
        return false;
    LIST_ADD(*reader->rules, rule);
    reader->paths += 1 + rule.files.count;
    return reader->paths <= MOST_PATHS || fail_at(reader, entry, "config.too_many", "");
}

static bool read_rules(Reader *reader, const YamlNode *map) {
    Fields lists;
    if (!read_fields(reader, map, "custom_paths", "must_block must_read must_readwrite audit",
                     &lists))
        return false;
    for (PathRuleKind kind = 0; kind < RULE_KINDS; kind++) {
        const YamlNode *list = field(&lists, kinds[kind].name);
        if (list && !expect(reader, list, NODE_LIST, kinds[kind].name))
            return false;
        for (size_t i = 0; list && i < list->children.count; i++)
            if (!read_rule(reader, list->children.items[i], kind))
                return false;
    }
    return reader->rules->count > 0 || FAIL(reader->error, "config.empty", "file", reader->file);
}

// Nothing is done with it, as in sandbox-probe.
static bool check_identity(const Reader *reader, const YamlNode *map) {
    Fields fields;
    if (!read_fields(reader, map, "identity",
                     "sandbox_user host_user nono_profile sandbox_uid host_uid shared_gid",
                     &fields))
        return false;
    EACH (key, fields.keys) {
        const YamlNode *node = field(&fields, *key);
        if (node && !expect(reader, node, NODE_TEXT, *key))
            return false;
        if (node && str_ends(*key, "id") && !str_to_int(node->text, -1, UINT32_MAX, &(int64_t){0}))
            return fail_at(reader, node, "config.not_number", *key);
    }
    return true;
}

bool config_parse(const char *text, size_t length, const char *file, PathRules *rules,
                  Error *error) {
    Reader reader = {file, error, rules};
    const YamlNode *root = yaml_tree_parse(text, length, file, error);
    Fields top;
    return root && read_fields(&reader, root, "--config", "identity custom_paths", &top) &&
           check_identity(&reader, field(&top, "identity")) &&
           read_rules(&reader, field(&top, "custom_paths"));
}
