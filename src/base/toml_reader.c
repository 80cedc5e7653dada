#include "base/toml_reader.h"

#include "base/lookalike.h"
#include "base/text.h"

// Where the word that starts at `at` holds a character that is not what it seems, or NULL.
static const char *lookalike_in_word(const char *at) {
    for (const char *end = at + strcspn(at, " \t\r\n\"'#=,]}"); at < end; utf8_next(&at))
        if (lookalike_sentence(at))
            return at;
    return NULL;
}

json_t *toml_fail(TomlReader *reader, const char *at, const char *problem) {
    const char *lookalike = lookalike_in_word(at);
    const char *cause =
        lookalike ? lookalike_sentence(lookalike)
                  : MSG(str_format("toml.%s", problem), "limit", str_number(TOML_DEPTH_LIMIT));
    at = lookalike ? lookalike : at;
    FAIL(reader->error, "toml.syntax", "place",
         position_text(reader->file, position_at(&reader->positions, at)), "cause", cause);
    return NULL;
}

bool toml_take(TomlReader *reader, const char *word) {
    size_t length = strlen(word);
    if (strncmp(reader->at, word, length) != 0)
        return false;
    reader->at += length;
    return true;
}

bool toml_take_newline(TomlReader *reader) {
    return toml_take(reader, "\n") || toml_take(reader, "\r\n");
}
