#include "base/utf16.h"

#include "base/text.h"

enum { HIGH_HALF = 0xD800, LOW_HALF = 0xDC00, HALF_MASK = 0xFC00, FIRST_PAIRED = 0x10000 };

char *utf16_to_text(const uint16_t *units, size_t count) {
    Buf text = {0};
    buf_reserve(&text, count);
    for (size_t i = 0; i < count; i++) {
        int32_t character = units[i];
        if ((character & HALF_MASK) == HIGH_HALF && i + 1 < count &&
            (units[i + 1] & HALF_MASK) == LOW_HALF)
            character = FIRST_PAIRED + ((character - HIGH_HALF) << 10) + (units[++i] - LOW_HALF);
        utf8_add(&text, character);
    }
    return text.bytes;
}

static int32_t next_character(const char **text) {
    const unsigned char *at = (const unsigned char *)*text;
    if (at[0] == 0xED && (at[1] & 0xE0) == 0xA0 && (at[2] & 0xC0) == 0x80) {
        *text += 3;
        return 0xD000 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F);
    }
    int32_t character = utf8_next(text);
    return character == UTF8_INVALID ? 0xFFFD : character;
}

uint16_t *utf16_from_text(const char *bytes, size_t length, size_t *count) {
    uint16_t *units = NEW_ARRAY(uint16_t, length + 1);
    *count = 0;
    for (const char *text = str_copy_n(bytes, length), *at = text; at < text + length;) {
        int32_t character = next_character(&at);
        if (character >= FIRST_PAIRED) {
            units[(*count)++] = (uint16_t)(HIGH_HALF + ((character - FIRST_PAIRED) >> 10));
            character = LOW_HALF + (character & 0x3FF);
        }
        units[(*count)++] = (uint16_t)character;
    }
    return units;
}
