#include "check/config_lines.h"

#include "os/failed_look.h"
#include "os/os.h"

enum { CONFIG_LIMIT = 1 << 20 };

Strings config_lines(const char *path) {
    Buf text = {0};
    OsFileInfo info;
    if (os_stat(path, &info) == 0 && info.kind == OS_FILE)
        os_note_look(path, os_read_file(path, CONFIG_LIMIT, &text));
    return str_fields(buf_text(&text), "\r\n");
}

const char *config_expanded(const char *value, const char *home,
                            const char *(*spell)(const char *)) {
    static const char in_name[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    Buf text = {0};
    if (*value == '~') {
        buf_add(&text, spell(home));
        value += strcspn(value, "/");
    }
    while (*value) {
        bool has_braces = str_starts(value, "${");
        size_t length = *value == '$' ? strspn(value + 1 + has_braces, in_name) : 0;
        const char *filling = length ? os_env(str_copy_n(value + 1 + has_braces, length)) : NULL;
        const char *end = value + 1;
        if (filling && has_braces == (value[1 + has_braces + length] == '}')) {
            buf_add(&text, spell(filling));
            end += length + (has_braces ? strlen("{}") : 0);
        } else
            buf_add_char(&text, *value);
        value = end;
    }
    return buf_text(&text);
}

static const char *git_value(const char *text) {
    Buf value = {0};
    for (bool is_quoted = false; *text && (is_quoted || !strchr("#;", *text)); text++) {
        is_quoted ^= *text == '"';
        if (*text == '"')
            continue;
        text += *text == '\\' && text[1];
        buf_add_char(&value, *text);
    }
    return str_trim(buf_text(&value));
}

Strings git_values(Strings lines, const char *key) {
    Strings values = {0};
    EACH (line, lines) {
        size_t length = strcspn(*line, "=");
        if ((*line)[length] && str_eq_fold(str_trim(str_copy_n(*line, length)), key))
            LIST_ADD(values, git_value(*line + length + 1));
    }
    return values;
}
