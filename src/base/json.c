#include "base/json.h"

#include "base/lookalike.h"
#include "base/text.h"
#include "base/utf16.h"

static void leave_to_arena(void *memory) { (void)memory; }

void json_setup(size_t seed) {
    json_set_alloc_funcs(mem_alloc, leave_to_arena);
    // Unseeded, jansson opens /dev/urandom, which a sandbox may not have.
    json_object_seed(seed | 1);
}

// A tree takes some hundred times the room of the shortest text for it.
static bool has_too_many_values(const char *text, size_t length) {
    size_t marks = 0;
    for (size_t i = 0; length > JSON_VALUE_LIMIT && i < length; i++)
        marks += text[i] == ',' || text[i] == '{' || text[i] == '[';
    return marks > JSON_VALUE_LIMIT;
}

static const char *message_for(enum json_error_code code) {
    static const char *const keys[] = {
        [json_error_stack_overflow] = "json.deep",
        [json_error_invalid_utf8] = "json.encoding",
        [json_error_premature_end_of_input] = "json.cut_short",
        [json_error_null_character] = "json.nul",
        [json_error_null_byte_in_key] = "json.nul",
        [json_error_duplicate_key] = "json.duplicate",
        [json_error_numeric_overflow] = "json.number",
    };
    return code < COUNT(keys) && keys[code] ? keys[code] : "json.syntax";
}

static void explain(json_error_t *problem, const char *text, const char *file, Error *error) {
    const char *place = str_format("%s:%d:%d", file, problem->line, problem->column);
    const char *key = message_for(json_error_code(problem));
    // jansson stops just after the character that it can't take.
    const char *last = text + (problem->position > 0 ? problem->position - 1 : 0);
    while (last > text && (*last & 0xC0) == 0x80)
        last--;
    const char *lookalike = str_eq(key, "json.syntax") ? lookalike_sentence(last) : NULL;
    // What jansson quotes after " near " is the file's content, which may be a secret.
    char *quote = strstr(problem->text, " near '");
    if (quote)
        *quote = '\0';
    FAIL(error, lookalike ? "json.lookalike" : key, "place", place, "cause",
         lookalike ? lookalike : problem->text, "limit", str_number(JSON_PARSER_MAX_DEPTH));
}

json_t *json_parse(const char *text, size_t length, const char *file, size_t flags, Error *error) {
    if (has_too_many_values(text, length)) {
        FAIL(error, "json.too_many", "file", file, "limit", str_number(JSON_VALUE_LIMIT));
        return NULL;
    }
    json_error_t problem;
    json_t *value = json_loadb(text, length, flags | JSON_DECODE_ANY, &problem);
    if (!value)
        explain(&problem, text, file, error);
    return value;
}

json_t *json_text(const char *text) { return text ? json_string_nocheck(text_repair(text)) : NULL; }

json_t *json_texts(Strings texts) {
    json_t *array = json_array();
    EACH (text, texts)
        json_array_append_new(array, json_text(*text));
    return array;
}

void json_put(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_nocheck(object, text_repair(key), value);
}

void json_put_text(json_t *object, const char *key, const char *text) {
    json_put(object, key, json_text(text));
}

void json_put_int(json_t *object, const char *key, int64_t number) {
    json_put(object, key, json_integer(number));
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

const char *json_text_in(const json_t *object, const char *key) {
    return str_or(json_get_text(object, key), "");
}

bool json_has_text(const json_t *array, const char *text) {
    for (size_t i = 0; text && i < json_array_size(array); i++)
        if (str_eq(json_string_value(json_array_get(array, i)), text))
            return true;
    return false;
}

json_t *json_index(const json_t *array, const char *key) {
    json_t *index = json_object();
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        const char *name = key ? json_text_in(item, key) : json_string_value(item);
        if (name)
            json_object_set_nocheck(index, name, item);
    }
    return index;
}

Strings json_get_texts(const json_t *object, const char *key) {
    Strings texts = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        STRINGS_ADD(&texts, json_string_value(json_array_get(array, i)));
    return texts;
}

typedef struct {
    Buf text;
    const char *margin; // goes after each line break
} Dump;

static int add_as_it_is(const char *bytes, size_t length, void *dump) {
    buf_add_n(&((Dump *)dump)->text, bytes, length);
    return 0;
}

static void add_escape(Buf *text, const char *character, size_t length) {
    size_t count;
    const uint16_t *units = utf16_from_text(character, length, &count);
    for (size_t i = 0; i < count; i++)
        buf_format(text, "\\u%04X", units[i]);
}

// jansson escapes only what is below a space. It hands over whole characters, and a line break
// only at the end of a piece of the layout.
static int add_escaped(const char *bytes, size_t length, void *context) {
    Dump *dump = context;
    const char *copied = bytes, *end = bytes + length;
    for (const char *at = bytes; at < end;) {
        const char *start = at;
        if ((unsigned char)*at < 0x7F) {
            at++;
        } else if (text_is_hidden(utf8_next(&at))) {
            buf_add_n(&dump->text, copied, (size_t)(start - copied));
            add_escape(&dump->text, start, (size_t)(at - start));
            copied = at;
        }
    }
    buf_add_n(&dump->text, copied, (size_t)(end - copied));
    if (length > 0 && end[-1] == '\n')
        buf_add(&dump->text, dump->margin);
    return 0;
}

static Buf dump(const json_t *value, json_dump_callback_t add, size_t flags, const char *margin) {
    Dump dumped = {.margin = margin};
    json_dump_callback(value, add, &dumped, flags | JSON_ENCODE_ANY);
    return dumped.text;
}

const char *json_pretty(const json_t *value) {
    Buf text = dump(value, add_escaped, JSON_INDENT(2), "");
    buf_add_char(&text, '\n');
    return buf_text(&text);
}

const char *json_nested(const json_t *value, const char *margin) {
    Buf text = dump(value, add_escaped, JSON_INDENT(2), margin);
    return buf_text(&text);
}

const char *json_compact(const json_t *value) {
    Buf text = dump(value, add_escaped, JSON_COMPACT, "");
    return buf_text(&text);
}

const char *json_canonical(const json_t *value) {
    Buf text = dump(value, add_as_it_is, JSON_COMPACT | JSON_SORT_KEYS, "");
    return buf_text(&text);
}
