#include "base/text.h"

typedef struct {
    int32_t first, last;
} Range;

static const Range wide_ranges[] = {
    {0x1100, 0x115F}, {0x2E80, 0x303E},   {0x3041, 0xA4CF},   {0xA960, 0xA97F},
    {0xAC00, 0xD7A3}, {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
    {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD},
};
static const Range combining_ranges[] = {
    {0x0300, 0x036F}, {0x1160, 0x11FF}, {0x200B, 0x200D}, {0x20D0, 0x20FF}, {0xFE00, 0xFE0F},
};
// Characters that move the cursor, start an escape sequence, reorder the line, show as nothing, or
// pass for a plain space.
static const Range hidden_ranges[] = {
    {0x00, 0x1F},     {0x7F, 0xA0},     {0xAD, 0xAD},     {0x061C, 0x061C},
    {0x1680, 0x1680}, {0x180E, 0x180E}, {0x2000, 0x200F}, {0x2028, 0x202F},
    {0x205F, 0x206F}, {0x3000, 0x3000}, {0x3164, 0x3164}, {0xFEFF, 0xFEFF},
    {0xFFA0, 0xFFA0}, {0xFFF9, 0xFFFB}, {0xFFFE, 0xFFFF}, {0xE0000, 0xE007F},
};

static bool in_ranges(int32_t character, const Range *ranges, size_t count) {
    for (size_t i = 0; i < count && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

bool text_is_hidden(int32_t character) {
    return in_ranges(character, hidden_ranges, COUNT(hidden_ranges));
}

int32_t utf8_next(const char **text) {
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4)
        return UTF8_INVALID;
    int more = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    int32_t character = bytes[0] & (0x3F >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return UTF8_INVALID;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    if (character < least[more] || character > 0x10FFFF ||
        (character >= 0xD800 && character <= 0xDFFF))
        return UTF8_INVALID;
    *text += more;
    return character;
}

void utf8_add(Buf *buf, int32_t character) {
    static const int32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buf_add_char(buf, (char)(lead[more] | character >> (6 * more)));
    while (more-- > 0)
        buf_add_char(buf, (char)(0x80 | ((character >> (6 * more)) & 0x3F)));
}

static const char *spell_out(const char *text, bool hidden_too) {
    Buf result = {0};
    const char *copied = text;
    for (const char *at = text; *at;) {
        const char *start = at;
        int32_t character = utf8_next(&at);
        if (character != UTF8_INVALID && !(hidden_too && text_is_hidden(character)))
            continue;
        buf_add_n(&result, copied, (size_t)(start - copied));
        if (character == '\n')
            buf_add(&result, "\\n");
        else if (character < 0x80)
            buf_format(&result, "\\x%02x", (unsigned char)*start);
        else
            buf_format(&result, character > 0xFFFF ? "\\U%08x" : "\\u%04x", (unsigned)character);
        copied = at;
    }
    if (copied == text)
        return text;
    buf_add(&result, copied);
    return buf_text(&result);
}

const char *text_repair(const char *text) { return spell_out(text, false); }

const char *text_printable(const char *text) { return spell_out(text, true); }

static size_t next_width(const char **text) {
    int32_t character = utf8_next(text);
    if (in_ranges(character, combining_ranges, COUNT(combining_ranges)))
        return 0;
    return in_ranges(character, wide_ranges, COUNT(wide_ranges)) ? 2 : 1;
}

size_t text_width(const char *text) {
    size_t width = 0;
    while (*text)
        width += next_width(&text);
    return width;
}

// The end of the longest start of `text` that fits, which holds one character at least.
static const char *fitting_end(const char *text, size_t width) {
    const char *end = text;
    for (size_t used = 0; *end;) {
        const char *next = end;
        used += next_width(&next);
        if (used > width && end > text)
            break;
        end = next;
    }
    return end;
}

const char *text_shorten(const char *text, size_t width) {
    if (!*fitting_end(text, width))
        return text;
    return str_format("%.*s...", (int)(fitting_end(text, width > 3 ? width - 3 : 1) - text), text);
}

Strings text_wrap(const char *text, size_t width) {
    Strings lines = {0};
    do {
        const char *end = fitting_end(text, width);
        const char *space = end;
        while (*end && space > text && *space != ' ')
            space--;
        if (space > text)
            end = space;
        LIST_ADD(lines, str_copy_n(text, (size_t)(end - text)));
        text = end + strspn(end, " ");
    } while (*text);
    return lines;
}
