#include "base/json_quick.h"

enum { DEEPEST = 64, SAFE_DIGITS = 18 };

// Every loop here stops at the NUL that ends the text.
static json_t *read_value(const char **at, int depth);

static bool take(const char **at, char wanted) {
    const char *next = *at;
    while (*next == ' ' || *next == '\n' || *next == '\r' || *next == '\t')
        next++;
    bool is_there = *next == wanted;
    *at = next + is_there;
    return is_there;
}

static json_t *left_to_jansson(const char *start, const char *end) {
    return json_loadb(start, (size_t)(end - start), JSON_DECODE_ANY, NULL);
}

// Steps over printable ASCII, up to a quote or a backslash.
static const char *plain_end(const char *at) {
    while ((signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

// `*at` is past the opening quote.
static json_t *read_string(const char **at) {
    const char *start = *at, *end = plain_end(start);
    bool is_plain = *end == '"';
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    if (!*end)
        return NULL;
    *at = end + 1;
    return is_plain ? json_stringn_nocheck(start, (size_t)(end - start))
                    : left_to_jansson(start - 1, *at);
}

// A number, true, false or null.
static json_t *read_word(const char **at) {
    const char *start = *at, *end = start;
    json_int_t number = 0;
    while (*end >= '0' && *end <= '9' && end - start < SAFE_DIGITS)
        number = number * 10 + (*end++ - '0');
    *at = end + strcspn(end, " \n\r\t,]}");
    bool is_plain = end == *at && end > start && (*start != '0' || end == start + 1);
    return is_plain ? json_integer(number) : left_to_jansson(start, *at);
}

static bool read_member(const char **at, int depth, json_t *object) {
    if (!take(at, '"'))
        return false;
    const char *key = json_string_value(read_string(at));
    size_t count = json_object_size(object);
    return key && take(at, ':') &&
           json_object_set_new_nocheck(object, key, read_value(at, depth)) == 0 &&
           json_object_size(object) > count;
}

static bool read_element(const char **at, int depth, json_t *array) {
    return json_array_append_new(array, read_value(at, depth)) == 0;
}

static json_t *read_container(const char **at, int depth, json_t *container) {
    bool is_object = json_is_object(container);
    char closing = is_object ? '}' : ']';
    if (take(at, closing))
        return container;
    do {
        if (depth == DEEPEST || !(is_object ? read_member : read_element)(at, depth + 1, container))
            return NULL;
    } while (take(at, ','));
    return take(at, closing) ? container : NULL;
}

static json_t *read_value(const char **at, int depth) {
    if (take(at, '"'))
        return read_string(at);
    if (take(at, '{'))
        return read_container(at, depth, json_object());
    return take(at, '[') ? read_container(at, depth, json_array()) : read_word(at);
}

json_t *json_quick_object(const char *text, size_t length) {
    const char *at = text;
    json_t *value = take(&at, '{') ? read_container(&at, 0, json_object()) : NULL;
    return value && take(&at, '\0') && at == text + length + 1 ? value : NULL;
}
