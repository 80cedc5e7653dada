#include "os/windows_text.h"

#include <ctype.h>

const char *windows_path_to_ours(const char *path) {
    path = str_replace(path, "\\", "/");
    const char *share = str_after(path, "//?/UNC/");
    return share ? str_format("//%s", share) : str_or(str_after(path, "//?/"), path);
}

// Backslashes are doubled only where they stand before a quote.
static void add_quoted(Buf *line, const char *word, bool for_batch) {
    size_t backslashes = 0;
    buf_add_char(line, '"');
    for (const char *at = word; *at; at++) {
        if (*at == '"') {
            buf_repeat(line, '\\', backslashes);
            buf_add_char(line, for_batch ? '"' : '\\'); // cmd.exe takes \" as the closing quote
        } else if (*at == '%' && for_batch) {
            buf_add(line, "%%cd:~,"); // expands to nothing, and so breaks up a %NAME%
        }
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        buf_add_char(line, *at);
    }
    buf_repeat(line, '\\', backslashes);
    buf_add_char(line, '"');
}

static bool is_plain(const char *word) {
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("-_./:\\", *at))
            return false;
    return *word != '\0';
}

static const char *join_words(Strings words, bool for_batch) {
    Buf line = {0};
    EACH (word, words) {
        buf_add(&line, word == words.items ? "" : " ");
        if (for_batch ? is_plain(*word) : **word && !strpbrk(*word, " \t\n\v\""))
            buf_add(&line, *word);
        else
            add_quoted(&line, *word, for_batch);
    }
    return buf_text(&line);
}

const char *windows_command_line(Strings words) { return join_words(words, false); }

const char *windows_batch_line(Strings words) {
    const char *line = join_words(words, true);
    return strpbrk(line, "\r\n") ? NULL : str_format("cmd.exe /d /e:on /v:off /s /c \"%s\"", line);
}

static const char *take_word(const char **line) {
    Buf word = {0};
    bool in_quotes = false;
    const char *at = *line;
    while (*at && (in_quotes || !strchr(" \t", *at))) {
        size_t backslashes = strspn(at, "\\");
        at += backslashes;
        buf_repeat(&word, '\\', *at == '"' ? backslashes / 2 : backslashes);
        if (*at != '"') {
            if (backslashes == 0)
                buf_add_char(&word, *at++);
        } else if (backslashes % 2 == 1 || (in_quotes && at[1] == '"')) {
            buf_add_char(&word, '"');
            at += backslashes % 2 == 1 ? 1 : 2;
        } else {
            in_quotes = !in_quotes;
            at++;
        }
    }
    *line = at;
    return buf_text(&word);
}

Strings windows_split_line(const char *line) {
    Strings words = {0};
    while (*(line += strspn(line, " \t")))
        LIST_ADD(words, take_word(&line));
    return words;
}

// A drive's current folder is kept in a variable such as "=C:".
static size_t name_length(const char *entry) { return *entry ? 1 + strcspn(entry + 1, "=") : 0; }

static int compare_names(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    size_t a_length = name_length(a), b_length = name_length(b);
    int order = strncmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

Strings windows_variables(Strings env) {
    Strings kept = {0};
    for (size_t i = env.count; i-- > 0;) {
        char *entry = str_copy(env.items[i]);
        for (size_t at = name_length(entry); at-- > 0;)
            entry[at] = (char)toupper((unsigned char)entry[at]);
        bool is_overridden = false;
        EACH (later, kept)
            is_overridden = is_overridden || compare_names(later, &entry) == 0;
        if (!is_overridden)
            LIST_ADD(kept, entry);
    }
    LIST_SORT(kept, compare_names);
    return kept;
}
