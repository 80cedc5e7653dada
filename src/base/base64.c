#include "base/base64.h"

#include "base/str.h"

const char *base64(const char *bytes, size_t length) {
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    Buf encoded = {0};
    for (size_t at = 0; at < length; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < length ? (unsigned char)bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            buf_add_char(&encoded, digits[at + i <= length ? group >> (18 - 6 * i) & 63 : 64]);
    }
    return buf_text(&encoded);
}
