#include "model/detail.h"

// sandbox-drift writes these two as numbers.
static bool is_numeric(const char *name) { return str_eq(name, "status") || str_eq(name, "count"); }

static const char *const *pairs_of(json_t *args) {
    Strings pairs = {0};
    const char *name;
    json_t *value;
    json_object_foreach (args, name, value)
        STRINGS_ADD(&pairs, name,
                    json_is_string(value) ? json_string_value(value) : json_compact(value));
    LIST_ADD(pairs, NULL);
    return pairs.items;
}

static const char *template_of(Language language, const char *code) {
    return code ? msg_template(language, str_format("detail.%s", code)) : NULL;
}

Detail detail_make(const char *const *code_and_pairs) {
    Detail detail = {.code = code_and_pairs[0], .args = code_and_pairs[1] ? json_object() : NULL};
    for (const char *const *pair = code_and_pairs + 1; pair[0]; pair += 2) {
        int64_t number;
        bool is_number = is_numeric(pair[0]) && str_to_int(pair[1], INT32_MIN, INT32_MAX, &number);
        json_put(detail.args, pair[0], is_number ? json_integer(number) : json_text(pair[1]));
    }
    detail.english =
        msg_fill(str_or(template_of(LANGUAGE_EN, detail.code), detail.code), code_and_pairs + 1);
    return detail;
}

// Reads English back through a template that has at most one placeholder, and words of its own.
static bool recognise(const char *code, Detail *detail) {
    const char *template = template_of(LANGUAGE_EN, code);
    const char *open = strchr(template, '{'), *close = strchr(template, '}');
    if (!open || !close)
        return str_eq_fold(template, detail->english);
    const char *rest = str_after(detail->english, str_copy_n(template, (size_t)(open - template)));
    if (open == template || strchr(close, '{') || !str_ends(rest, close + 1))
        return false;
    detail->args = json_object();
    json_put_text(detail->args, str_copy_n(open + 1, (size_t)(close - open - 1)),
                  str_copy_n(rest, strlen(rest) - strlen(close + 1)));
    return true;
}

static Detail with_code(Detail detail) {
    Strings keys = detail.code || str_empty(detail.english) ? (Strings){0} : msg_keys("detail.");
    EACH (key, keys)
        if (!detail.code && recognise(str_after(*key, "detail."), &detail))
            detail.code = str_after(*key, "detail.");
    return detail;
}

static bool has_every_value(const char *template, const json_t *args) {
    for (const char *open = template; (open = strchr(open, '{')); open++)
        if (!json_object_get(args, str_copy_n(open + 1, strcspn(open + 1, "}"))))
            return false;
    return true;
}

const char *detail_code(Detail detail) { return with_code(detail).code; }

const char *detail_text(Language language, Detail detail) {
    if (language == LANGUAGE_EN && detail.english)
        return detail.english;
    detail = with_code(detail);
    const char *template = template_of(language, detail.code);
    return template && has_every_value(template, detail.args)
               ? msg_fill(template, pairs_of(detail.args))
               : str_or(detail.english, "");
}
