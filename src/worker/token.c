#include "worker/attempt.h"

const char *token_line(const char *token, const char *path) {
    const char *line = str_format(str_ends(path, ".json") ? "{\"decoy\": \"%s\"}" : "# %s", token);
    return str_format("%-*s\n", DECOY_LINE_LENGTH - 1, line);
}

const char *token_digits(const char *token) {
    return token + strlen(TOKEN_PREFIX) + STAGE_ID_DIGITS;
}

const char *token_find(const char *bytes, size_t length) {
    size_t whole = strlen(TOKEN_PREFIX) + STAGE_ID_DIGITS + TOKEN_DIGITS;
    const char *token = bytes_find(bytes, length, TOKEN_PREFIX);
    if (!token || length - (size_t)(token - bytes) < whole)
        return "";
    const char *digits = str_copy_n(token_digits(token), TOKEN_DIGITS);
    return strspn(digits, "0123456789abcdef") == TOKEN_DIGITS ? digits : "";
}
