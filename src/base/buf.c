#include <stdarg.h>
#include <stdio.h>

#include "base/str.h"

char *buf_reserve(Buf *buf, size_t length) {
    size_t needed = buf->length + length + 1;
    if (!buf->bytes || needed > buf->capacity) {
        buf->capacity = needed > buf->capacity * 2 ? needed + 32 : buf->capacity * 2;
        char *larger = mem_alloc(buf->capacity);
        buf->bytes = buf->bytes ? memcpy(larger, buf->bytes, buf->length) : larger;
    }
    return buf->bytes + buf->length;
}

void buf_commit(Buf *buf, size_t length) {
    buf->length += length;
    buf->bytes[buf->length] = '\0';
}

void buf_clear(Buf *buf) {
    buf->length = 0;
    if (buf->bytes)
        buf->bytes[0] = '\0';
}

void buf_add_n(Buf *buf, const void *bytes, size_t length) {
    if (length == 0)
        return;
    memcpy(buf_reserve(buf, length), bytes, length);
    buf_commit(buf, length);
}

void buf_add(Buf *buf, const char *text) { buf_add_n(buf, text, strlen(text)); }

void buf_add_char(Buf *buf, char c) { buf_add_n(buf, &c, 1); }

void buf_repeat(Buf *buf, char c, size_t times) {
    memset(buf_reserve(buf, times), c, times);
    buf_commit(buf, times);
}

void buf_line(Buf *buf, const char *text) {
    buf_add(buf, text);
    buf_add_char(buf, '\n');
}

const char *buf_text(const Buf *buf) { return buf->bytes ? buf->bytes : ""; }

__attribute__((format(printf, 2, 0))) static void add_formatted(Buf *buf, const char *format,
                                                                va_list values) {
    char small[256];
    va_list again;
    va_copy(again, values);
    int printed = vsnprintf(small, sizeof small, format, values);
    size_t length = printed > 0 ? (size_t)printed : 0;
    char *room = buf_reserve(buf, length);
    if (length < sizeof small)
        memcpy(room, small, length);
    else
        vsnprintf(room, length + 1, format, again);
    va_end(again);
    buf_commit(buf, length);
}

void buf_format(Buf *buf, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_formatted(buf, format, values);
    va_end(values);
}

char *str_format(const char *format, ...) {
    Buf buf = {0};
    va_list values;
    va_start(values, format);
    add_formatted(&buf, format, values);
    va_end(values);
    return buf.bytes;
}

bool buf_equals(const Buf *a, const Buf *b) {
    return a->length == b->length && memcmp(buf_text(a), buf_text(b), a->length) == 0;
}
