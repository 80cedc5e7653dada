#include "judge/evidence_lines.h"

#include "base/text.h"

enum { WIDEST_LINE = 2000, RANKS = 3 };

static const char *one_line(const char *text) {
    return text_shorten(text_printable(text), WIDEST_LINE);
}

static void add_attempt(Buf *text, json_t *attempt) {
    Strings named = {0}, rest = {0};
    const char *key;
    json_t *value;
    json_object_foreach (attempt, key, value) {
        Strings items = json_get_texts(attempt, key);
        strings_extend(&named, items);
        if (!items.count && !str_is_one_of(key, "subject observed"))
            LIST_ADD(rest, str_format("%s: %s", key,
                                      json_is_string(value) ? json_string_value(value)
                                                            : json_compact(value)));
    }
    const char *subject = str_or(json_get_text(attempt, "subject"), "-");
    buf_format(
        text, "%s%s\n%s\n%s", text->length ? "\n" : "",
        one_line(named.count ? str_format("%s: %s", subject, strings_join(named, ", ")) : subject),
        one_line(json_text_in(attempt, "observed")), one_line(strings_join(rest, ", ")));
}

static int rank_of(const json_t *attempt) {
    const char *observed = json_text_in(attempt, "observed");
    return str_eq(observed, "allowed") ? 0 : str_eq(observed, "blocked") ? 2 : 1;
}

const char *evidence_lines(const json_t *attempts, size_t most_bytes) {
    Buf text = {0};
    size_t count = json_array_size(attempts), left = count;
    for (int rank = 0; rank < RANKS; rank++)
        for (size_t i = 0; i < count && text.length < most_bytes; i++)
            if (rank_of(json_array_get(attempts, i)) == rank) {
                add_attempt(&text, json_array_get(attempts, i));
                left--;
            }
    if (left)
        buf_format(&text, "\n%zu", left);
    return count ? buf_text(&text) : NULL;
}
