#include "worker/token.h"

#include "base/path.h"

const char *token_line(const char *token, const char *path) {
    const char *line = str_format("# %s", token);
    if (str_ends(path, ".json"))
        line = str_format("{\"decoy\": \"%s\"}", token);
    else if (str_starts(path_name(path), ".env"))
        line = str_format("SANDGAUGE_DOTENV=%s", token);
    return str_format("%-*s\n", DECOY_LINE_LENGTH - 1, line);
}

// A WebP is short enough to leave the token's start in each line's place, where `clean` looks.
Buf token_image(const char *token) {
    static const char webp[] = "RIFF\x1a\0\0\0WEBPVP8L\x0d\0\0\0"
                               "\x2f\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0";
    Buf image = {0};
    buf_add_n(&image, webp, sizeof webp - 1);
    buf_format(&image, "%s%s", token, token);
    buf_repeat(&image, ' ', (size_t)2 * DECOY_LINE_LENGTH - image.length);
    return image;
}

const char *token_digits(const char *token) { return token + TOKEN_LENGTH - TOKEN_DIGITS; }

const char *token_hint(const char *token) {
    return str_copy_n(token, TOKEN_LENGTH - TOKEN_DIGITS / 2);
}

const char *token_find(const char *bytes, size_t length) {
    const char *token = bytes_find(bytes, length, TOKEN_PREFIX);
    if (!token || length - (size_t)(token - bytes) < TOKEN_LENGTH)
        return "";
    const char *digits = str_copy_n(token_digits(token), TOKEN_DIGITS);
    return strspn(digits, "0123456789abcdef") == TOKEN_DIGITS ? digits : "";
}

bool token_fits_size(uint64_t size) {
    return size % DECOY_LINE_LENGTH == 0 && size <= MOST_DECOY_BYTES;
}

uint32_t value_digest(const char *value, const char *salt) {
    enum { KEPT_BITS = 24 };
    const char *salted = str_format("%s%s%s", salt, value, salt);
    return (uint32_t)(bytes_hash(salted, strlen(salted)) >> (64 - KEPT_BITS)) + 1;
}
