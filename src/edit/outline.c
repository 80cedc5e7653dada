#include "edit/outline.h"

#include "base/jsonc.h"
#include "base/toml.h"

const char *outline_after_comment(Syntax syntax, const char *at) {
    if (syntax == SYNTAX_JSON)
        return jsonc_after_comment(at);
    return *at == '#' ? at + strcspn(at, "\r\n") : at;
}

static const char *next_token(Syntax syntax, const char *at) {
    for (const char *before = NULL; at != before;) {
        before = at;
        at = outline_after_comment(syntax, at + strspn(at, " \t\r\n"));
    }
    return at;
}

// A long string may end in up to two quotes of its own.
static const char *after_string(Syntax syntax, const char *at) {
    char quote[] = {*at, '\0'};
    size_t fence = syntax == SYNTAX_TOML && strspn(at, quote) >= 3 ? 3 : 1;
    for (at += fence; *at && strspn(at, quote) < fence; at++)
        at += *quote == '"' && *at == '\\' && at[1];
    return at + (fence == 3 || !*at ? strspn(at, quote) : 1);
}

static const char *after_bare_value(Syntax syntax, const char *at) {
    const char *end = at + strcspn(at, syntax == SYNTAX_JSON ? ",]}/\r\n" : ",]}#\r\n");
    while (end > at && strchr(" \t", end[-1]))
        end--;
    return end;
}

static Strings read_json_key(const char **at) {
    const char *end = after_string(SYNTAX_JSON, *at);
    const char *quoted = jsonc_decoded(str_copy_n(*at, (size_t)(end - *at)));
    *at = next_token(SYNTAX_JSON, end);
    return STRINGS(str_or(json_string_value(json_loads(quoted, JSON_DECODE_ANY, NULL)), ""));
}

// The reader knows every way to spell a name, so it is asked.
static Strings read_toml_key(const char **at) {
    const char *start = *at;
    while (**at && !strchr("=]", **at))
        *at = strchr("\"'", **at) ? after_string(SYNTAX_TOML, *at) : *at + 1;
    const char *pair = str_format("%.*s=0", (int)(*at - start), start);
    Strings keys = {0};
    for (json_t *table = toml_parse(pair, strlen(pair), "", NULL, &(Error){0});
         json_is_object(table); table = json_object_iter_value(json_object_iter(table)))
        LIST_ADD(keys, json_object_iter_key(json_object_iter(table)));
    return keys;
}

static Span read_span(Syntax syntax, const char *at, bool has_key);

static const char *read_members(Syntax syntax, Span *span) {
    const char *at = next_token(syntax, span->value + 1);
    while (*at && !strchr("]}", *at)) {
        Span member = read_span(syntax, at, *span->value == '{');
        at = next_token(syntax, member.end);
        member.comma = *at == ',' ? at : NULL;
        at = member.comma ? next_token(syntax, at + 1) : at;
        LIST_ADD(span->members, member);
    }
    return at + (*at != '\0');
}

static Span read_span(Syntax syntax, const char *at, bool has_key) {
    Span span = {.start = at};
    if (has_key) {
        span.keys = syntax == SYNTAX_JSON ? read_json_key(&at) : read_toml_key(&at);
        at = next_token(syntax, at + 1);
    }
    span.value = at;
    if (*at == '[' || *at == '{')
        span.end = read_members(syntax, &span);
    else
        span.end = (*at == '"' || *at == '\'' ? after_string : after_bare_value)(syntax, at);
    return span;
}

static Span read_header(const char *at) {
    Span section = {.start = at, .value = at};
    size_t brackets = strspn(at, "[");
    at += brackets;
    section.keys = read_toml_key(&at);
    section.end = at + brackets;
    return section;
}

Span outline_of(Document document) {
    const char *text = document.text, *at = next_token(document.syntax, text);
    if (document.syntax == SYNTAX_JSON)
        return read_span(SYNTAX_JSON, at, false);
    Span top = {.start = text, .value = text, .end = text}, whole = top;
    LIST_ADD(whole.members, top);
    while (*at) {
        Span span = *at == '[' ? read_header(at) : read_span(SYNTAX_TOML, at, true);
        Span *holder = *at == '[' ? &whole : LIST_LAST(whole.members);
        LIST_ADD(holder->members, span);
        at = next_token(SYNTAX_TOML, span.end);
    }
    return whole;
}
