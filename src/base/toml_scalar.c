#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/toml_reader.h"

static const char decimal[] = "0123456789", hexadecimal[] = "0123456789abcdefABCDEF";

// Strings

static bool take_code_point(TomlReader *reader, size_t digits, Buf *text) {
    if (strspn(reader->at, hexadecimal) < digits)
        return false;
    unsigned long code = strtoul(str_copy_n(reader->at, digits), NULL, 16);
    if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return false;
    utf8_add(text, (int32_t)code);
    reader->at += digits;
    return true;
}

// After the backslash.
static bool take_escape(TomlReader *reader, bool spans_lines, Buf *text) {
    static const char letters[] = "btnfre\"\\", meanings[] = "\b\t\n\f\r\033\"\\";
    const char *letter = *reader->at ? strchr(letters, *reader->at) : NULL;
    if (letter) {
        buf_add_char(text, meanings[letter - letters]);
        reader->at++;
        return true;
    }
    if (toml_take(reader, "x"))
        return take_code_point(reader, 2, text);
    if (toml_take(reader, "u"))
        return take_code_point(reader, 4, text);
    if (toml_take(reader, "U"))
        return take_code_point(reader, 8, text);
    reader->at += strspn(reader->at, " \t");
    if (!spans_lines || !toml_take_newline(reader))
        return false;
    reader->at += strspn(reader->at, " \t\r\n");
    return true;
}

json_t *toml_read_string(TomlReader *reader, bool may_span_lines) {
    const char *start = reader->at, *three = *start == '"' ? "\"\"\"" : "'''";
    bool spans_lines = may_span_lines && toml_take(reader, three);
    if (spans_lines)
        toml_take_newline(reader);
    else
        reader->at++;
    Buf text = {0};
    while (!toml_take(reader, spans_lines ? three : three + 2)) {
        const char *at = reader->at++;
        if (!*at || (*at == '\n' && !spans_lines))
            return toml_fail(reader, start, "string");
        if (*at == '\\' && *start == '"') {
            if (!take_escape(reader, spans_lines, &text))
                return toml_fail(reader, at, "escape");
        } else if (*at != '\r') {
            buf_add_char(&text, *at);
        }
    }
    // One or two quotes may stand just inside the closing three.
    for (int i = 0; spans_lines && i < 2 && toml_take(reader, three + 2); i++)
        buf_add_char(&text, *start);
    return json_stringn_nocheck(buf_text(&text), text.length);
}

// Dates and times

// True if `text` starts like `shape`, in which 9 stands for any digit.
static bool has_shape(const char *text, const char *shape) {
    for (; *shape; shape++, text++)
        if (*shape == '9' ? !isdigit((unsigned char)*text) : *shape != *text)
            return false;
    return true;
}

static int two_digits(const char *text) { return (text[0] - '0') * 10 + text[1] - '0'; }

static bool take_date(TomlReader *reader) {
    static const char month_lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const char *at = reader->at;
    if (!has_shape(at, "9999-99-99"))
        return false;
    int year = two_digits(at) * 100 + two_digits(at + 2);
    int month = two_digits(at + 5), day = two_digits(at + 8);
    bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    reader->at += 10;
    return month >= 1 && month <= 12 && day >= 1 && day <= month_lengths[month - 1] + has_leap_day;
}

static bool take_hours_and_minutes(TomlReader *reader) {
    const char *at = reader->at;
    if (!has_shape(at, "99:99"))
        return false;
    reader->at += 5;
    return two_digits(at) < 24 && two_digits(at + 3) < 60;
}

static bool take_time(TomlReader *reader) {
    if (!take_hours_and_minutes(reader))
        return false;
    if (*reader->at != ':')
        return true;
    if (!has_shape(reader->at, ":99") || two_digits(reader->at + 1) > 60)
        return false;
    reader->at += 3;
    if (has_shape(reader->at, ".9"))
        reader->at += 1 + strspn(reader->at + 1, decimal);
    return true;
}

// TOML_ORDINARY if it is malformed.
static TomlKind take_moment(TomlReader *reader) {
    if (reader->at[2] == ':')
        return take_time(reader) ? TOML_TIME : TOML_ORDINARY;
    if (!take_date(reader))
        return TOML_ORDINARY;
    if (tolower((unsigned char)*reader->at) != 't' && !has_shape(reader->at, " 9"))
        return TOML_DATE;
    reader->at++;
    if (!take_time(reader))
        return TOML_ORDINARY;
    if (toml_take(reader, "Z") || toml_take(reader, "z"))
        return TOML_DATETIME;
    if (toml_take(reader, "+") || toml_take(reader, "-"))
        return take_hours_and_minutes(reader) ? TOML_DATETIME : TOML_ORDINARY;
    return TOML_LOCAL_DATETIME;
}

static json_t *as_spelled(TomlReader *reader, const char *start, TomlKind kind) {
    json_t *value = json_stringn_nocheck(start, (size_t)(reader->at - start));
    positions_mark(&reader->positions, value, (int)kind);
    return value;
}

// Numbers

// Digits, with single underscores between them.
static bool take_digits(TomlReader *reader, const char *digits) {
    do {
        size_t count = strspn(reader->at, digits);
        if (count == 0)
            return false;
        reader->at += count;
    } while (toml_take(reader, "_"));
    return true;
}

static void skip_sign(TomlReader *reader) {
    reader->at += *reader->at == '+' || *reader->at == '-';
}

static const char *digits_since(const TomlReader *reader, const char *start) {
    return str_replace(str_copy_n(start, (size_t)(reader->at - start)), "_", "");
}

static json_t *integer_since(const TomlReader *reader, const char *start, int base) {
    const char *digits = digits_since(reader, start);
    errno = 0;
    long long number = strtoll(digits, NULL, base);
    return errno ? NULL : json_integer(number);
}

static json_t *take_decimal(TomlReader *reader) {
    const char *start = reader->at;
    skip_sign(reader);
    if (!toml_take(reader, "0") && !take_digits(reader, decimal))
        return NULL;
    const char *whole_end = reader->at;
    if (toml_take(reader, ".") && !take_digits(reader, decimal))
        return NULL;
    if (toml_take(reader, "e") || toml_take(reader, "E")) {
        skip_sign(reader);
        if (!take_digits(reader, decimal))
            return NULL;
    }
    return reader->at == whole_end ? integer_since(reader, start, 10)
                                   : json_real(strtod(digits_since(reader, start), NULL));
}

static json_t *take_number(TomlReader *reader) {
    static const struct {
        const char *prefix, *digits;
        int base;
    } bases[] = {{"0x", hexadecimal, 16}, {"0o", "01234567", 8}, {"0b", "01", 2}};
    const char *start = reader->at;
    EACH_ROW (row, bases)
        if (toml_take(reader, row->prefix))
            return take_digits(reader, row->digits) ? integer_since(reader, start + 2, row->base)
                                                    : NULL;
    return take_decimal(reader);
}

// `problem` is set to what is wrong if the value turns out to be malformed.
static json_t *take_bare_value(TomlReader *reader, const char **problem) {
    const char *start = reader->at;
    if (toml_take(reader, "true") || toml_take(reader, "false"))
        return json_boolean(*start == 't');
    if (has_shape(start, "9999-") || has_shape(start, "99:")) {
        *problem = "date";
        TomlKind kind = take_moment(reader);
        return kind == TOML_ORDINARY ? NULL : as_spelled(reader, start, kind);
    }
    skip_sign(reader);
    if (toml_take(reader, "inf") || toml_take(reader, "nan"))
        return as_spelled(reader, start, TOML_NOT_FINITE);
    if (isdigit((unsigned char)*reader->at))
        *problem = "number";
    reader->at = start;
    return take_number(reader);
}

json_t *toml_read_bare_value(TomlReader *reader) {
    const char *start = reader->at, *problem = "value";
    json_t *value = take_bare_value(reader, &problem);
    return value && strchr(" \t\r\n,]}#", *reader->at) ? value : toml_fail(reader, start, problem);
}
