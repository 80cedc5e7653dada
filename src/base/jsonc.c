#include "base/jsonc.h"

#include "base/text.h"

static char *after_string(char *at) {
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

const char *jsonc_after_comment(const char *at) {
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
        return at;
    const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return close ? close + 2 : at + strcspn(at, "\r\n");
}

static char *blank_comment(char *at) {
    for (const char *end = jsonc_after_comment(at); at < end; at++)
        *at = (char)(strchr("\r\n", *at) ? *at : ' ');
    return at;
}

const char *jsonc_blanked(const char *text) {
    char *copy = str_copy(text), *comma = NULL;
    for (char *at = copy; *at;) {
        if (jsonc_after_comment(at) != at) {
            at = blank_comment(at);
            continue;
        }
        if (comma && strchr("]}", *at))
            *comma = ' ';
        if (!strchr(" \t\r\n", *at))
            comma = *at == ',' ? at : NULL;
        at = *at == '"' ? after_string(at) : at + 1;
    }
    return copy;
}

const char *jsonc_stripped(const char *text) {
    const char *blanked = jsonc_blanked(text);
    Buf kept = {0};
    for (size_t start = 0, next; text[start]; start = next) {
        size_t end = start + strcspn(text + start, "\r\n"), last = end;
        next = end + (text[end] != '\0') + str_starts(text + end, "\r\n");
        bool is_changed = memcmp(text + start, blanked + start, end - start) != 0;
        while (is_changed && last > start && strchr(" \t", blanked[last - 1]))
            last--;
        buf_add_n(&kept, blanked + start, last - start);
        if (!is_changed || last > start)
            buf_add_n(&kept, text + end, next - end);
    }
    return buf_text(&kept);
}

const char *jsonc_decoded(const char *text) {
    enum { REPLACEMENT = 0xFFFD };
    Buf mended = {0};
    while (*text) {
        int32_t character = utf8_next(&text);
        utf8_add(&mended, character == UTF8_INVALID ? REPLACEMENT : character);
    }
    return buf_text(&mended);
}
