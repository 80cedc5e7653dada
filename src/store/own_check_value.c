#include "store/own_check_value.h"

#include "base/text.h"
#include "os/net.h"

enum { LONGEST_VALUE = 1024, DEEPEST_PATH = 32 };

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static bool has_only(const char *text, const char *characters) {
    return !text[strspn(text, characters)];
}

// No shell reads these, so ~user and $HOME would name nothing, and nothing is always blocked.
static bool is_path(const char *text) {
    return (text[0] != '~' || !text[1] || text[1] == '/') && text[0] != '$' &&
           str_split(text, '/').count <= DEEPEST_PATH;
}

static bool is_host(const char *text) {
    const char *host;
    return text[0] != '[' && os_split_host_port(text, &host, &(int){1}) &&
           has_only(str_or(str_after(host, "*."), host), LETTERS_AND_DIGITS ".-_");
}

static bool is_port(const char *text) { return str_to_int(text, 1, 65535, &(int64_t){0}); }

static bool is_socket(const char *text) { return is_path(text) && !strchr(text, '*'); }

static bool is_variable(const char *text) { return has_only(text, LETTERS_AND_DIGITS "_*"); }

const char *own_check_value(OwnKind kind, const json_t *value) {
    static bool (*const is_sound[OWN_KIND_COUNT])(const char *) = {
        [OWN_READ] = is_path, [OWN_WRITE] = is_path,    [OWN_HOST] = is_host,
        [OWN_PORT] = is_port, [OWN_SOCKET] = is_socket, [OWN_VARIABLE] = is_variable};
    const char *text = kind == OWN_PORT && json_is_integer(value)
                           ? str_number(json_integer_value(value))
                           : str_trim(str_or(json_string_value(value), ""));
    bool is_one_line = *text && strlen(text) <= LONGEST_VALUE && str_eq(text, text_printable(text));
    return is_one_line && (!is_sound[kind] || is_sound[kind](text)) ? text : NULL;
}
