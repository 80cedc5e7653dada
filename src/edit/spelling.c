#include "edit/spelling.h"

#include "base/toml.h"

enum { LONGEST_IN_ONE_LINE = 60 };

const char *document_newline(Document document) {
    if (document.newline)
        return document.newline;
    const char *first = document.text + strcspn(document.text, "\r\n");
    return str_starts(first, "\r\n") ? "\r\n" : *first == '\r' ? "\r" : "\n";
}

const char *document_indent(Document document) {
    for (const char *at = document.text; *at;) {
        at += strcspn(at, "\r\n");
        at += strspn(at, "\r\n");
        size_t width = strspn(at, " \t");
        if (width > 0 && at[width] == '"')
            return str_copy_n(at, width);
    }
    return "  ";
}

const char *margin_at(Document document, const char *at) {
    while (at > document.text && !strchr("\r\n", at[-1]))
        at--;
    return str_copy_n(at, strspn(at, " \t"));
}

static const char *spell_key(Syntax syntax, const char *key) {
    static const char bare[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    if (syntax == SYNTAX_JSON)
        return json_compact(json_text(key));
    return *key && !key[strspn(key, bare)] ? key : toml_quote(key);
}

const char *spell_keys(Syntax syntax, Strings keys) {
    Strings names = {0};
    EACH (key, keys)
        LIST_ADD(names, spell_key(syntax, *key));
    return strings_join(names, ".");
}

static Strings spell_members(Document document, json_t *value, const char *margin) {
    Strings members = {0};
    const char *key;
    json_t *inner;
    for (size_t i = 0; i < json_array_size(value); i++)
        LIST_ADD(members, spell_value(document, json_array_get(value, i), margin));
    json_object_foreach (value, key, inner)
        LIST_ADD(members, spell_member(document, STRINGS(key), inner, margin));
    return members;
}

static bool holds_brackets(json_t *value) {
    const char *key;
    json_t *inner;
    json_object_foreach (value, key, inner)
        if (json_object_size(inner) || json_array_size(inner))
            return true;
    return false;
}

const char *spell_value(Document document, json_t *value, const char *margin) {
    bool is_toml = document.syntax == SYNTAX_TOML, is_table = json_is_object(value);
    if (!is_table && !json_is_array(value))
        return is_toml && json_is_string(value) ? toml_quote(json_string_value(value))
                                                : json_compact(value);
    const char *brackets = is_table ? "{}" : "[]";
    const char *line = strings_join(spell_members(document, value, NULL), ", ");
    const char *pad = is_table && *line ? " " : "";
    bool is_short = strlen(line) <= LONGEST_IN_ONE_LINE && !holds_brackets(value);
    // Before version 1.1, an inline table of TOML can't span lines.
    if (!margin || is_short || (is_toml && is_table))
        return str_format("%c%s%s%s%c", brackets[0], pad, line, pad, brackets[1]);
    const char *newline = document_newline(document);
    const char *inner = str_format("%s%s", margin, document_indent(document));
    return str_format(
        "%c%s%s%s%s%s%s%c", brackets[0], newline, inner,
        strings_join(spell_members(document, value, inner), str_format(",%s%s", newline, inner)),
        is_toml ? "," : "", newline, margin, brackets[1]);
}

const char *spell_member(Document document, Strings keys, json_t *value, const char *margin) {
    const char *text = spell_value(document, value, margin);
    return keys.count ? str_format("%s%s%s", spell_keys(document.syntax, keys),
                                   document.syntax == SYNTAX_JSON ? ": " : " = ", text)
                      : text;
}
