#include "check/config_lines.h"

#include "os/failed_look.h"
#include "os/os.h"

enum { CONFIG_LIMIT = 64 << 20 };

Strings config_lines(const char *path) {
    Buf text = {0};
    OsFileInfo info;
    if (os_stat(path, &info) == 0 && info.kind == OS_FILE)
        os_note_look(path, os_read_file(path, CONFIG_LIMIT, &text));
    return str_fields(buf_text(&text), "\r\n");
}

bool names_other_home(const char *value) {
    const char *user = str_copy_n(value, strcspn(value, "/"));
    return *user == '~' && user[1] && !str_eq(user + 1, os_env("USER"));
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
