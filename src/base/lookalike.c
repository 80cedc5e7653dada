#include "base/lookalike.h"

#include "base/text.h"

static const char *kind_of(int32_t character) {
    static const struct {
        int32_t first, last;
        const char *kind;
    } kinds[] = {
        {0x00A0, 0x00A0, "no_break_space"}, {0x2007, 0x2007, "no_break_space"},
        {0x202F, 0x202F, "no_break_space"}, {0x1680, 0x1680, "space"},
        {0x2000, 0x200A, "space"},          {0x205F, 0x205F, "space"},
        {0x3000, 0x3000, "space"},          {0x2018, 0x201F, "quote"},
    };
    EACH_ROW (row, kinds)
        if (character >= row->first && character <= row->last)
            return row->kind;
    bool is_plain = character == 0 || character == '\t' || character == '\n' || character == '\r';
    return !is_plain && text_is_hidden(character) ? "invisible" : NULL;
}

const char *lookalike_sentence(const char *at) {
    int32_t character = utf8_next(&at);
    const char *kind = kind_of(character);
    return kind ? MSG(str_format("character.%s", kind), "code",
                      str_format("U+%04X", (unsigned)character))
                : NULL;
}
