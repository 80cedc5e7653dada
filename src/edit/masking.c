#include "edit/masking.h"

#include "base/glob.h"
#include "base/redact.h"

// What stands under these keys is handed to a program or a server, under any name.
static const char carriers[] = "env|environment|set|*headers|query_params|args|command|bash|"
                               "powershell|notify|*helper|*refresh|*export|options|oauth|auth";
// These only name secrets.
static const char namers[] = "sandbox|permissions|permission|credentials|filesystem|"
                             "environmentvariableredaction";

typedef enum { SHOWN, NAMES_ONLY, HIDDEN } Secrecy;

typedef struct {
    Buf out;
    const char *copied;
} Masker;

// Line by line, so that none is lost or joined to the next.
static void copy_redacted(Masker *masker, const char *to, bool hides_all) {
    while (masker->copied < to) {
        const char *end = masker->copied;
        while (end < to && *end != '\r' && *end != '\n')
            end++;
        const char *line = str_copy_n(masker->copied, (size_t)(end - masker->copied));
        buf_add(&masker->out, hides_all && *line ? "\"" REDACTED "\"" : redact_text(line));
        buf_add_n(&masker->out, end, end < to);
        masker->copied = end + (end < to);
    }
}

static Secrecy secrecy_under(Secrecy secrecy, Strings keys) {
    EACH (key, keys) {
        if (secrecy == SHOWN && glob_match_any(namers, str_lower(*key)))
            secrecy = NAMES_ONLY;
        else if (secrecy == SHOWN &&
                 (glob_match_any(carriers, str_lower(*key)) || redact_is_secret_name(*key)))
            secrecy = HIDDEN;
    }
    return secrecy;
}

static void mask(Masker *masker, const Span *span, Secrecy above) {
    Secrecy secrecy = secrecy_under(above, span->keys);
    copy_redacted(masker, span->start, false);
    buf_add_n(&masker->out, span->start, (size_t)(span->value - span->start));
    masker->copied = span->value;
    if (span->end > span->value && !strchr("[{", *span->value))
        copy_redacted(masker, span->end, secrecy == HIDDEN && strchr("\"'", *span->value));
    EACH (member, span->members)
        mask(masker, member, secrecy);
}

const char *document_masked(Document document) {
    Masker masker = {.copied = document.text};
    Span whole = outline_of(document);
    mask(&masker, &whole, SHOWN);
    copy_redacted(&masker, document.text + strlen(document.text), false);
    return buf_text(&masker.out);
}
