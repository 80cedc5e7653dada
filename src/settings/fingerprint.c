// Hashes that are the same as sandbox-drift's for the same file.
#include <ctype.h>
#include <stdlib.h>

#include "base/digest.h"
#include "settings/settings.h"

// Python's spelling: the fewest digits that give the number back, with an exponent only outside
// 1e-4 to 1e16.
static const char *python_real(double number) {
    int decimals = 0;
    while (decimals < 16 && strtod(str_format("%.*e", decimals, number), NULL) != number)
        decimals++;
    const char *scientific = str_format("%.*e", decimals, number);
    int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 16)
        return scientific;
    return str_format("%.*f", decimals > exponent ? decimals - exponent : 1, number);
}

// jansson and Python differ in how they spell reals, and in the case of a \u escape.
const char *settings_fingerprint(const Settings *settings) {
    if (!settings)
        return "none";
    Buf text = {0};
    bool in_string = false;
    for (const char *at = json_canonical(settings->merged); *at;) {
        size_t length =
            in_string || !isdigit((unsigned char)*at) ? 1 : strspn(at, "0123456789.e+-");
        if (*at == '\\')
            length = at[1] == 'u' ? 6 : 2;
        in_string ^= *at == '"';
        if (length == 6 && *at == '\\')
            buf_add(&text, str_lower(str_copy_n(at, length)));
        else if (!in_string && length > 1 && strspn(at, "0123456789") < length)
            buf_add(&text, python_real(strtod(at, NULL)));
        else
            buf_add_n(&text, at, length);
        at += length;
    }
    return digest_sha256(buf_text(&text));
}

// Where the part that varies ends, if one starts at `at`.
static const char *skip_tag(const char *at) { return strchr(at, '"'); }

static const char *skip_port(const char *at) {
    return isdigit((unsigned char)*at) ? at + strspn(at, "0123456789") : NULL;
}

static const char *skip_path(const char *at) { return at + strcspn(at, " \t\"')"); }

static const char *skip_blanks(const char *at) { return at + strspn(at, " \t"); }

static const struct {
    const char *start, *replacement;
    const char *(*skip)(const char *at);
} variations[] = {
    {"(with message \"", "(with message \"<TAG>", skip_tag},
    {"localhost:", "localhost:<PORT>", skip_port},
    {"127.0.0.1:", "127.0.0.1:<PORT>", skip_port},
    {"[::1]:", "[::1]:<PORT>", skip_port},
    {"/private/tmp/", "<TMP>", skip_path},
    {"/private/var/folders/", "<TMP>", skip_path},
    {"/tmp/", "<TMP>", skip_path},
    {"/var/folders/", "<TMP>", skip_path},
    {" ", " ", skip_blanks},
    {"\t", " ", skip_blanks},
};

static const char *add_next(Buf *text, const char *at) {
    EACH_ROW (row, variations) {
        const char *rest = *at == *row->start ? str_after(at, row->start) : NULL;
        if (rest && (rest = row->skip(rest))) {
            buf_add(text, row->replacement);
            return rest;
        }
    }
    buf_add_char(text, *at);
    return at + 1;
}

const char *seatbelt_fingerprint(const char *profile) {
    Buf text = {0};
    Strings lines = str_fields(profile, "\r\n");
    EACH (line, lines) {
        const char *at = str_trim(*line);
        if (!*at || *at == ';')
            continue;
        if (text.length > 0)
            buf_add_char(&text, '\n');
        while (*at)
            at = add_next(&text, at);
    }
    return digest_sha256(buf_text(&text));
}
