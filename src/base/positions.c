#include "base/positions.h"

typedef enum { NOTE_KEY = 'k', NOTE_VALUE = 'v', NOTE_ITEM = 'i', NOTE_MARK = 'm' } Note;

static const char *note_name(Note note, const json_t *owner, const char *member) {
    return str_format("%c%p %s", note, (const void *)owner, member);
}

static const json_t *find(const Positions *positions, Note note, const json_t *owner,
                          const char *member) {
    return positions ? json_object_get(positions->notes, note_name(note, owner, member)) : NULL;
}

static void put(Positions *positions, Note note, const json_t *owner, const char *member,
                int64_t value) {
    json_object_set_nocheck(positions->notes, note_name(note, owner, member), json_integer(value));
}

Positions positions_start(const char *text, size_t length) {
    Positions positions = {.text = text, .notes = json_object()};
    for (size_t at = 0; at <= length; at++)
        if (at == 0 || text[at - 1] == '\n')
            LIST_ADD(positions.line_starts, at);
    return positions;
}

Position position_at(const Positions *positions, const char *at) {
    size_t line = 0, beyond = positions->line_starts.count;
    while (beyond - line > 1) {
        size_t middle = line + (beyond - line) / 2;
        if (positions->text + positions->line_starts.items[middle] <= at)
            line = middle;
        else
            beyond = middle;
    }
    Position position = {(int)line + 1, 1};
    for (const char *byte = positions->text + positions->line_starts.items[line]; byte < at; byte++)
        position.column += (*byte & 0xC0) != 0x80;
    return position;
}

static Position place_of(const Positions *positions, Note note, const json_t *owner,
                         const char *member) {
    const json_t *offset = find(positions, note, owner, member);
    return offset ? position_at(positions, positions->text + json_integer_value(offset))
                  : (Position){0};
}

Position position_of_key(const Positions *positions, const json_t *object, const char *key) {
    return place_of(positions, NOTE_KEY, object, key);
}

Position position_of_value(const Positions *positions, const json_t *object, const char *key) {
    Position position = place_of(positions, NOTE_VALUE, object, key);
    return position.line ? position : position_of_key(positions, object, key);
}

Position position_of_item(const Positions *positions, const json_t *array, size_t index) {
    return place_of(positions, NOTE_ITEM, array, str_number((int64_t)index));
}

const char *position_text(const char *file, Position position) {
    return position.line ? str_format("%s:%d:%d", file, position.line, position.column) : file;
}

void positions_put_key(Positions *positions, const json_t *object, const char *key,
                       const char *at) {
    put(positions, NOTE_KEY, object, key, at - positions->text);
}

void positions_put_value(Positions *positions, const json_t *object, const char *key,
                         const char *at) {
    put(positions, NOTE_VALUE, object, key, at - positions->text);
}

void positions_put_item(Positions *positions, const json_t *array, size_t index, const char *at) {
    put(positions, NOTE_ITEM, array, str_number((int64_t)index), at - positions->text);
}

void positions_mark(Positions *positions, const json_t *value, int mark) {
    put(positions, NOTE_MARK, value, "", mark);
}

int positions_mark_of(const Positions *positions, const json_t *value) {
    return (int)json_integer_value(find(positions, NOTE_MARK, value, ""));
}

// The text is known to be JSON, so finding the places takes no care over syntax. But jansson lets
// a NUL pass after a number, and there the walk ends.

static const char *next_token(const char *at) { return at + strspn(at, " \t\r\n,:"); }

static const char *after_string(const char *at) {
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static const char *walk(Positions *positions, const json_t *value, const char *at);

static const char *walk_member(Positions *positions, const json_t *object, json_t *seen,
                               const char *at) {
    const char *end = after_string(at);
    const json_t *name = json_loadb(at, (size_t)(end - at), JSON_DECODE_ANY, NULL);
    const char *key = str_or(json_string_value(name), "");
    if (json_object_get(seen, key))
        LIST_ADD(positions->repeats, at);
    json_object_set_nocheck(seen, key, json_true());
    positions_put_key(positions, object, key, at);
    positions_put_value(positions, object, key, next_token(end));
    return walk(positions, json_object_get(object, key), next_token(end));
}

// Returns the token after the value.
static const char *walk(Positions *positions, const json_t *value, const char *at) {
    if (*at == '"')
        return next_token(after_string(at));
    if (*at != '{' && *at != '[')
        return next_token(at + strcspn(at, " \t\r\n,]}"));
    bool is_object = *at == '{';
    json_t *seen = is_object ? json_object() : NULL;
    at = next_token(at + 1);
    for (size_t i = 0; *at && *at != '}' && *at != ']'; i++) {
        if (!is_object)
            positions_put_item(positions, value, i, at);
        at = is_object ? walk_member(positions, value, seen, at)
                       : walk(positions, json_array_get(value, i), at);
    }
    return *at ? next_token(at + 1) : at;
}

Positions positions_of_json(const char *text, size_t length, const json_t *root) {
    Positions positions = positions_start(text, length);
    walk(&positions, root, next_token(text));
    return positions;
}

// A new name is the old one, an escaped line break and a number.
const char *positions_rename_repeats(const Positions *positions) {
    Buf text = {0};
    const char *copied = positions->text;
    for (size_t i = 0; i < positions->repeats.count; i++) {
        const char *closing_quote = after_string(positions->repeats.items[i]) - 1;
        buf_add_n(&text, copied, (size_t)(closing_quote - copied));
        buf_format(&text, "\\n%zu", i);
        copied = closing_quote;
    }
    buf_add(&text, copied);
    return buf_text(&text);
}

const char *key_before_renaming(const char *key) { return str_copy_n(key, strcspn(key, "\n")); }
