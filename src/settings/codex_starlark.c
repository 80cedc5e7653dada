// Finding the prefix_rule calls in one of Codex's .rules files.
#include <ctype.h>

#include "base/path.h"
#include "base/text.h"
#include "settings/codex_rules.h"

enum { LIST_DEPTH = 2 }; // a pattern, and the choices for one of its words

static void skip_blanks(const char **at) {
    for (;;) {
        *at += strspn(*at, " \t\r\n\f\\"); // a backslash joins two lines
        if (**at != '#')
            return;
        *at += strcspn(*at, "\n");
    }
}

static bool take(const char **at, char wanted) {
    skip_blanks(at);
    bool is_there = **at == wanted;
    *at += is_there;
    return is_there;
}

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static bool starts_string(const char *at) {
    at += *at == 'r';
    return *at == '"' || *at == '\'';
}

// NULL if it is left open, or has an escape that is not in the table.
static json_t *take_string(const char **at) {
    static const char escapes[] = "\\\"'nrt", meanings[] = "\\\"'\n\r\t";
    bool is_raw = **at == 'r', is_known = true;
    const char *next = *at + is_raw;
    const char *quote = str_copy_n(next, next[1] == *next && next[2] == *next ? 3 : 1);
    Buf text = {0};
    for (next += strlen(quote); *next && !str_starts(next, quote); next++) {
        if (*next != '\\' || !next[1]) {
            buf_add_char(&text, *next);
            continue;
        }
        const char *escape = strchr(escapes, *++next);
        if (is_raw && *next != *quote)
            buf_add_n(&text, next - 1, 2);
        else if (escape)
            buf_add_char(&text, meanings[escape - escapes]);
        else
            is_known = false;
    }
    *at = *next ? next + strlen(quote) : next;
    return *next && is_known ? json_text(buf_text(&text)) : NULL;
}

// A string, a name or one character.
static void skip_token(const char **at) {
    size_t length = name_length(*at);
    if (starts_string(*at))
        take_string(at);
    else
        *at += length ? length : **at != '\0';
    skip_blanks(at);
}

static json_t *take_literal(const char **at, int depth) {
    skip_blanks(at);
    if (starts_string(*at))
        return take_string(at);
    if (depth == 0 || !take(at, '['))
        return NULL;
    json_t *list = json_array();
    while (!take(at, ']')) {
        json_t *item = take_literal(at, depth - 1);
        if (!item || (!take(at, ',') && **at != ']'))
            return NULL;
        json_array_append(list, item);
    }
    return list;
}

// Stops at the comma or bracket that ends the argument. Null if it is more than a literal.
static json_t *take_value(const char **at) {
    const char *after = *at;
    json_t *literal = take_literal(&after, LIST_DEPTH);
    skip_blanks(&after);
    skip_blanks(at);
    for (size_t depth = 0; **at && (depth > 0 || !strchr(",)", **at)); skip_token(at))
        if (strchr("([{", **at))
            depth++;
        else if (depth > 0 && strchr(")]}", **at))
            depth--;
    return literal && after == *at ? literal : json_null();
}

// The NAME of NAME=, or NULL.
static const char *take_keyword(const char **at) {
    const char *name = str_copy_n(*at, name_length(*at)), *after = *at + strlen(name);
    if (!*name || !take(&after, '='))
        return NULL;
    *at = after;
    return name;
}

static json_t *take_call(const char **at) {
    static const char *const in_order[] = {"pattern", "decision"};
    json_t *unknown = json_pack("{sn sn}", "pattern", "decision");
    json_t *rule = json_pack("{sn ss}", "pattern", "decision", "allow");
    if (!take(at, '(')) // it may be called under another name
        return unknown;
    for (size_t place = 0; !take(at, ')') && **at; place++) {
        if (**at == '*')
            return unknown;
        const char *name = str_or(take_keyword(at), place < COUNT(in_order) ? in_order[place] : "");
        json_t *value = take_value(at);
        if (json_object_get(rule, name))
            json_put(rule, name, value);
        take(at, ',');
    }
    return rule;
}

json_t *codex_scan_rules(const char *text, size_t length, Positions *positions) {
    json_t *rules = json_array();
    *positions = positions_start(text, length);
    skip_blanks(&text);
    for (const char *at = text; *at; skip_blanks(&at)) {
        const char *start = at;
        bool is_formatted = *at == 'f' && starts_string(at + 1); // its braces hold code
        at += is_formatted;
        skip_token(&at);
        if (is_formatted ? !str_contains(str_copy_n(start, (size_t)(at - start)), "prefix_rule")
                         : !str_eq(str_copy_n(start, name_length(start)), "prefix_rule"))
            continue;
        positions_put_item(positions, rules, json_array_size(rules), start);
        json_array_append(rules, take_call(&at));
    }
    return rules;
}

// Under the file's own name, so that merging keeps the rules of each.
void codex_parse_rules(SettingsFile *file) {
    json_t *lists = json_object();
    json_put(lists, text_repair(path_name(file->name)),
             codex_scan_rules(file->text, strlen(file->text), &file->positions));
    file->tree = json_pack("{so}", "rules", lists);
    file->is_opaque = false;
}
