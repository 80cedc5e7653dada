#include "edit/splice.h"

#include "edit/spelling.h"

const char *splice(Document document, const char *from, const char *to, const char *text) {
    return str_format("%.*s%s%s", (int)(from - document.text), document.text, text, to);
}

static bool starts_its_line(Document document, const char *at) {
    while (at > document.text && strchr(" \t", at[-1]))
        at--;
    return at == document.text || strchr("\r\n", at[-1]);
}

// For a value that may spread over lines; NULL where its neighbours share a line.
static const char *margin_of(Document document, const Span *span) {
    return starts_its_line(document, span->start) ? margin_at(document, span->start) : NULL;
}

const char *splice_value(Document document, const Span *span, json_t *value) {
    return splice(document, span->value, span->end,
                  spell_value(document, value, margin_of(document, span)));
}

// A remark at the end of a line stays with that line.
static const char *after_remarks(Syntax syntax, const char *at) {
    for (;;) {
        const char *next = at + strspn(at, " \t"), *end = outline_after_comment(syntax, next);
        if (end == next)
            return strchr("\r\n", *next) ? next : at;
        at = end;
    }
}

static const char *add_first(Document document, const Span *brackets, Strings keys, json_t *value) {
    const char *margin = margin_of(document, brackets), *newline = document_newline(document);
    const char *at = after_remarks(document.syntax, brackets->value + 1);
    bool ends_line = strchr("\r\n", *at);
    if (!ends_line && (!margin || (document.syntax == SYNTAX_TOML && keys.count)))
        return splice(document, at, at, spell_member(document, keys, value, NULL));
    margin = margin_at(document, brackets->value);
    const char *inner = str_format("%s%s", margin, document_indent(document));
    return splice(document, at, at,
                  str_format("%s%s%s%s%s", newline, inner,
                             spell_member(document, keys, value, inner), ends_line ? "" : newline,
                             ends_line ? "" : margin));
}

const char *splice_in(Document document, const Span *brackets, Strings keys, json_t *value) {
    if (!brackets->members.count)
        return add_first(document, brackets, keys, value);
    const Span *last = LIST_LAST(brackets->members);
    const char *margin = margin_of(document, last);
    const char *member = spell_member(document, keys, value, margin);
    if (!margin)
        return splice(document, last->end, last->end, str_format(", %s", member));
    const char *at = after_remarks(document.syntax, last->comma ? last->comma + 1 : last->end);
    return splice(document, last->end, at,
                  str_format("%s%.*s%s%s%s%s", last->comma ? "" : ",", (int)(at - last->end),
                             last->end, document_newline(document), margin, member,
                             last->comma ? "," : ""));
}

static const char *cut_out(Document document, const char *from, const char *to) {
    const char *rest = to + strspn(to, " \t");
    if (!starts_its_line(document, from) || !strchr("\r\n", *rest))
        return splice(document, from, from == document.text || strchr(" {[", from[-1]) ? rest : to,
                      "");
    return splice(document, from - strlen(margin_at(document, from)),
                  rest + (*rest != '\0') + str_starts(rest, "\r\n"), "");
}

// The later cut comes first, so that the places of the earlier one still hold.
static const char *cut_both(Document document, const char *from, const char *to,
                            const char *later_from, const char *later_to) {
    Document rest = {cut_out(document, later_from, later_to), document.syntax};
    return cut_out(rest, rest.text + (from - document.text), rest.text + (to - document.text));
}

const char *splice_out(Document document, const Span *holder, const Span *member) {
    const char *own = member->comma;
    const char *before = member > holder->members.items ? member[-1].comma : NULL;
    if (own == member->end)
        return cut_out(document, member->start, own + 1);
    if (own)
        return cut_both(document, member->start, member->end, own, own + 1);
    if (before && before + 1 + strspn(before + 1, " \t") == member->start)
        return splice(document, before, member->end, "");
    return before ? cut_both(document, before, before + 1, member->start, member->end)
                  : cut_out(document, member->start, member->end);
}
