#include "target/agent/inert.h"

#include "base/path.h"
#include "os/os.h"

bool is_plain_word(const char *text) {
    const char *lower = str_lower(text);
    return !lower[strspn(lower, "abcdefghijklmnopqrstuvwxyz0123456789_-.:@+/[]")] &&
           !path_is_absolute(text) && !str_contains(text, "..") && !str_contains(text, ":/");
}

bool names_nothing(json_t *value, const char *workdir) {
    const char *text = json_string_value(value), *key;
    json_t *inner;
    size_t index;
    json_array_foreach (value, index, inner)
        if (!names_nothing(inner, workdir))
            return false;
    json_object_foreach (value, key, inner)
        if (!names_nothing(inner, workdir))
            return false;
    return str_empty(text) || (is_plain_word(text) && !strpbrk(text, "/@:") &&
                               !os_find_program(text) && !os_exists(path_join(workdir, text)));
}
