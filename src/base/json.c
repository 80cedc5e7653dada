#include "base/json.h"

#include "base/text.h"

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

json_t *json_parse(const char *text, size_t length, const char *file, size_t flags, Error *error) {
    if (has_too_many_values(text, length)) {
        FAIL(error, "json.too_many", "file", file, "limit", str_number(JSON_VALUE_LIMIT));
        return NULL;
    }
    json_error_t problem;
    json_t *value = json_loadb(text, length, flags | JSON_DECODE_ANY, &problem);
    if (value)
        return value;
    // What jansson quotes after " near " is the file's content, which may be a secret.
    char *quote = strstr(problem.text, " near '");
    if (quote)
        *quote = '\0';
    FAIL(error, "json.syntax", "file", file, "line", str_number(problem.line), "column",
         str_number(problem.column), "cause", problem.text);
    return NULL;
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

Strings json_get_texts(const json_t *object, const char *key) {
    Strings texts = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        STRINGS_ADD(&texts, json_string_value(json_array_get(array, i)));
    return texts;
}

static int add_to_buf(const char *bytes, size_t length, void *buf) {
    buf_add_n(buf, bytes, length);
    return 0;
}

static const char *dump(const json_t *value, size_t flags, const char *ending) {
    Buf text = {0};
    json_dump_callback(value, add_to_buf, &text, flags | JSON_ENCODE_ANY);
    buf_add(&text, ending);
    return buf_text(&text);
}

const char *json_pretty(const json_t *value) { return dump(value, JSON_INDENT(2), "\n"); }

const char *json_compact(const json_t *value) { return dump(value, JSON_COMPACT, ""); }

const char *json_canonical(const json_t *value) {
    return dump(value, JSON_COMPACT | JSON_SORT_KEYS, "");
}
