#include "base/str.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

Strings strings_of(const char *const *items, size_t count) {
    Strings list = {0};
    for (size_t i = 0; i < count; i++)
        if (items[i])
            LIST_ADD(list, items[i]);
    return list;
}

void strings_extend(Strings *list, Strings more) {
    EACH (text, more)
        LIST_ADD(*list, *text);
}

bool strings_contain(Strings list, const char *text) {
    EACH (item, list)
        if (str_eq(*item, text))
            return true;
    return false;
}

void strings_add_once(Strings *list, const char *text) {
    if (!strings_contain(*list, text))
        LIST_ADD(*list, text);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings *list) { LIST_SORT(*list, compare_strings); }

const char *strings_join(Strings list, const char *separator) {
    Buf joined = {0};
    EACH (text, list) {
        if (text != list.items)
            buf_add(&joined, separator);
        buf_add(&joined, *text);
    }
    return buf_text(&joined);
}

char *str_copy_n(const char *text, size_t length) {
    return memcpy(mem_alloc(length + 1), text, length);
}

char *str_copy(const char *text) { return text ? str_copy_n(text, strlen(text)) : NULL; }

const char *str_number(int64_t number) { return str_format("%lld", (long long)number); }

const char *str_hex(const void *bytes, size_t length) {
    static const char digits[] = "0123456789abcdef";
    char *hex = mem_alloc(length * 2 + 1);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = ((const unsigned char *)bytes)[i];
        hex[i * 2] = digits[byte >> 4];
        hex[i * 2 + 1] = digits[byte & 15];
    }
    return hex;
}

bool str_eq(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

bool str_eq_fold(const char *a, const char *b) {
    if (!a || !b)
        return a == b;
    for (; tolower((unsigned char)*a) == tolower((unsigned char)*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

bool str_empty(const char *text) { return !text || !*text; }

const char *str_after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool str_starts(const char *text, const char *prefix) { return str_after(text, prefix) != NULL; }

bool str_is_one_of(const char *word, const char *spaced_words) {
    size_t length = word ? strlen(word) : 0;
    for (const char *at = spaced_words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == spaced_words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return !strchr(word, ' ');
    return false;
}

bool str_ends(const char *text, const char *suffix) {
    return text && strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

bool str_contains(const char *text, const char *part) { return text && strstr(text, part); }

const char *str_or(const char *text, const char *fallback) {
    return text && *text ? text : fallback;
}

const char *bytes_find(const char *bytes, size_t length, const char *part) {
    size_t part_length = strlen(part);
    for (size_t at = 0; at + part_length <= length; at++)
        if (bytes[at] == part[0] && memcmp(bytes + at, part, part_length) == 0)
            return bytes + at;
    return NULL;
}

const char *str_trim(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return str_copy_n(text, length);
}

const char *str_lower(const char *text) {
    char *lower = str_copy_n(text, strlen(text));
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

const char *str_replace(const char *text, const char *old, const char *replacement) {
    Buf result = {0};
    for (const char *found; *old && (found = strstr(text, old)); text = found + strlen(old)) {
        buf_add_n(&result, text, (size_t)(found - text));
        buf_add(&result, replacement);
    }
    buf_add(&result, text);
    return buf_text(&result);
}

Strings str_split(const char *text, char separator) {
    Strings pieces = {0};
    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        LIST_ADD(pieces, str_copy_n(text, (size_t)(end - text)));
    LIST_ADD(pieces, str_copy(text));
    return pieces;
}

Strings str_fields(const char *text, const char *separators) {
    Strings fields = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        LIST_ADD(fields, str_copy_n(text, length));
        text += length;
    }
    return fields;
}

bool str_to_int(const char *text, int64_t least, int64_t most, int64_t *number) {
    if (!text || !isdigit((unsigned char)text[*text == '-']))
        return false;
    char *end;
    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (errno || *end || parsed < least || parsed > most)
        return false;
    *number = parsed;
    return true;
}

uint64_t bytes_hash(const void *bytes, size_t length) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}
