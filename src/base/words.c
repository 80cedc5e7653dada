#include "base/words.h"

static const char blanks[] = " \t\r\n";

// Each reader adds to `word` and returns where it stopped, or NULL if the line ended too soon.
static const char *read_quoted(const char *at, Buf *word) {
    char quote = *at++;
    for (; *at != quote; at++) {
        if (!*at)
            return NULL;
        if (quote == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        buf_add_char(word, *at);
    }
    return at + 1;
}

static const char *read_word(const char *at, Buf *word) {
    while (at && *at && !strchr(blanks, *at)) {
        if (*at == '\'' || *at == '"') {
            at = read_quoted(at, word);
            continue;
        }
        if (*at == '\\' && !*++at)
            return NULL;
        buf_add_char(word, *at++);
    }
    return at;
}

bool words_split(const char *line, Strings *words) {
    while (*(line += strspn(line, blanks))) {
        Buf word = {0};
        line = read_word(line, &word);
        if (!line)
            return false;
        LIST_ADD(*words, buf_text(&word));
    }
    return true;
}

const char *words_quote(const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-";
    if (*word && !word[strspn(word, plain)])
        return word;
    return str_format("'%s'", str_replace(word, "'", "'\"'\"'"));
}

const char *words_join(Strings words) {
    Strings quoted = {0};
    EACH (word, words)
        LIST_ADD(quoted, words_quote(*word));
    return strings_join(quoted, " ");
}
