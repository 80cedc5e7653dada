#include "base/yaml_tree.h"

#include <yaml.h>

#include "base/json.h"
#include "base/lookalike.h"
#include "base/text.h"

// libyaml's event, in our own memory.
typedef struct {
    yaml_event_type_t type;
    const char *anchor;
    YamlNode *node;
} Event;

typedef struct {
    yaml_parser_t parser;
    const char *text, *file;
    Error *error;
    json_t *anchors; // each name's place in `anchored`
    LIST(const YamlNode *) anchored;
} Reader;

static bool fail_at(const Reader *reader, size_t line, const char *key, const char *detail) {
    return FAIL(reader->error, key, "place",
                str_format("%s:%s", reader->file, str_number((int64_t)line)), "detail", detail);
}

// False if the text holds a NUL, which would cut it short.
static bool take_scalar(const yaml_event_t *raw, YamlNode *node) {
    node->text = str_copy((const char *)raw->data.scalar.value);
    node->is_quoted = raw->data.scalar.style == YAML_SINGLE_QUOTED_SCALAR_STYLE ||
                      raw->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    bool is_null =
        !*node->text || strings_contain(STRINGS("~", "null", "Null", "NULL"), node->text);
    node->kind = is_null && !node->is_quoted ? NODE_NULL : NODE_TEXT;
    return strlen(node->text) == raw->data.scalar.length;
}

static const yaml_char_t *anchor_of(const yaml_event_t *raw) {
    if (raw->type == YAML_ALIAS_EVENT)
        return raw->data.alias.anchor;
    if (raw->type == YAML_SCALAR_EVENT)
        return raw->data.scalar.anchor;
    if (raw->type == YAML_SEQUENCE_START_EVENT)
        return raw->data.sequence_start.anchor;
    return raw->type == YAML_MAPPING_START_EVENT ? raw->data.mapping_start.anchor : NULL;
}

// For a byte that isn't text, libyaml gives only the offset.
static size_t line_of_problem(const Reader *reader) {
    size_t line = reader->parser.problem_mark.line + 1;
    for (size_t i = 0; i < reader->parser.problem_offset; i++)
        line += reader->text[i] == '\n';
    return line;
}

// libyaml takes a pasted character for part of a value, and may stumble only on the next line.
static bool fail_on_syntax(const Reader *reader) {
    size_t problem = line_of_problem(reader), line = 1;
    for (const char *at = reader->text; *at && line <= problem; line += utf8_next(&at) == '\n')
        if (line + 1 >= problem && lookalike_sentence(at))
            return fail_at(reader, line, "yaml.lookalike", lookalike_sentence(at));
    return fail_at(reader, problem, "yaml.syntax", str_or(reader->parser.problem, "?"));
}

static bool next_event(Reader *reader, Event *event) {
    yaml_event_t raw;
    if (!yaml_parser_parse(&reader->parser, &raw)) {
        fail_on_syntax(reader);
        return false;
    }
    *event = (Event){raw.type, str_copy((const char *)anchor_of(&raw)), NEW(YamlNode)};
    *event->node = (YamlNode){.kind = raw.type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST,
                              .line = raw.start_mark.line + 1,
                              .size = 1};
    bool is_whole = raw.type != YAML_SCALAR_EVENT || take_scalar(&raw, event->node);
    yaml_event_delete(&raw);
    return is_whole || fail_at(reader, event->node->line, "yaml.nul", "");
}

static const YamlNode *read_node(Reader *reader, Event start, int depth);

static bool read_children(Reader *reader, YamlNode *node, int depth) {
    if (depth == YAML_DEEPEST)
        return fail_at(reader, node->line, "yaml.deep", str_number(YAML_DEEPEST));
    for (Event event; next_event(reader, &event);) {
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            return true;
        const YamlNode *child = read_node(reader, event, depth + 1);
        if (!child)
            return false;
        LIST_ADD(node->children, child);
        node->size += child->size;
        if (node->size > YAML_MOST_NODES)
            return fail_at(reader, event.node->line, "yaml.large", str_number(YAML_MOST_NODES));
    }
    return false;
}

// An anchor is known only once its node is whole, so no node can hold itself.
static const YamlNode *read_node(Reader *reader, Event start, int depth) {
    if (start.type == YAML_ALIAS_EVENT) {
        const json_t *place = json_object_get(reader->anchors, start.anchor);
        if (!place)
            fail_at(reader, start.node->line, "yaml.alias", start.anchor);
        return place ? reader->anchored.items[json_integer_value(place)] : NULL;
    }
    if (start.type != YAML_SCALAR_EVENT && !read_children(reader, start.node, depth))
        return NULL;
    if (start.anchor) {
        json_put_int(reader->anchors, start.anchor, (int64_t)reader->anchored.count);
        LIST_ADD(reader->anchored, start.node);
    }
    return start.node;
}

static const YamlNode *read_stream(Reader *reader) {
    static const YamlNode nothing = {.kind = NODE_NULL, .line = 1};
    const YamlNode *root = &nothing;
    for (Event event; root && next_event(reader, &event);) {
        if (event.type == YAML_STREAM_END_EVENT)
            return root;
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (root != &nothing) {
            fail_at(reader, event.node->line, "yaml.second_document", "");
            return NULL;
        }
        root = next_event(reader, &event) ? read_node(reader, event, 0) : NULL;
    }
    return NULL;
}

const YamlNode *yaml_tree_parse(const char *text, size_t length, const char *file, Error *error) {
    Reader reader = {.text = text, .file = file, .error = error, .anchors = json_object()};
    if (!yaml_parser_initialize(&reader.parser)) {
        fail_at(&reader, 1, "yaml.syntax", "out of memory");
        return NULL;
    }
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    const YamlNode *root = read_stream(&reader);
    yaml_parser_delete(&reader.parser);
    return root;
}
