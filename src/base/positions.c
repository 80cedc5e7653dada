#include "base/positions.h"

typedef enum { NOTE_KEY = 'k', NOTE_VALUE = 'v', NOTE_ITEM = 'i', NOTE_MARK = 'm' } Note;

static const char *note_name(Note note, const json_t *owner, const char *member) {
    return str_format("%c%p %s", note, (const void *)owner, member);
}

static const json_t *find(const Places *places, Note note, const json_t *owner,
                          const char *member) {
    return places ? json_object_get(places->notes, note_name(note, owner, member)) : NULL;
}

static void put(Places *places, Note note, const json_t *owner, const char *member, int64_t value) {
    json_object_set_nocheck(places->notes, note_name(note, owner, member), json_integer(value));
}

Places places_start(const char *text, size_t length) {
    Places places = {.text = text, .notes = json_object()};
    for (size_t at = 0; at <= length; at++)
        if (at == 0 || text[at - 1] == '\n')
            LIST_ADD(places.line_starts, at);
    return places;
}

Place place_at(const Places *places, const char *at) {
    size_t line = 0, beyond = places->line_starts.count;
    while (beyond - line > 1) {
        size_t middle = line + (beyond - line) / 2;
        if (places->text + places->line_starts.items[middle] <= at)
            line = middle;
        else
            beyond = middle;
    }
    Place place = {(int)line + 1, 1};
    for (const char *byte = places->text + places->line_starts.items[line]; byte < at; byte++)
        place.column += (*byte & 0xC0) != 0x80;
    return place;
}

static Place place_of(const Places *places, Note note, const json_t *owner, const char *member) {
    const json_t *offset = find(places, note, owner, member);
    return offset ? place_at(places, places->text + json_integer_value(offset)) : (Place){0};
}

Place place_of_key(const Places *places, const json_t *object, const char *key) {
    return place_of(places, NOTE_KEY, object, key);
}

Place place_of_value(const Places *places, const json_t *object, const char *key) {
    Place place = place_of(places, NOTE_VALUE, object, key);
    return place.line ? place : place_of_key(places, object, key);
}

Place place_of_item(const Places *places, const json_t *array, size_t index) {
    return place_of(places, NOTE_ITEM, array, str_number((int64_t)index));
}

const char *place_text(const char *file, Place place) {
    return place.line ? str_format("%s:%d:%d", file, place.line, place.column) : file;
}

void places_put_key(Places *places, const json_t *object, const char *key, const char *at) {
    put(places, NOTE_KEY, object, key, at - places->text);
}

void places_put_value(Places *places, const json_t *object, const char *key, const char *at) {
    put(places, NOTE_VALUE, object, key, at - places->text);
}

void places_put_item(Places *places, const json_t *array, size_t index, const char *at) {
    put(places, NOTE_ITEM, array, str_number((int64_t)index), at - places->text);
}

void places_mark(Places *places, const json_t *value, int mark) {
    put(places, NOTE_MARK, value, "", mark);
}

int places_mark_of(const Places *places, const json_t *value) {
    return (int)json_integer_value(find(places, NOTE_MARK, value, ""));
}

// The text is known to be JSON, so finding the places takes no care over syntax. But jansson lets
// a NUL pass after a number, and there the walk ends.

static const char *next_token(const char *at) { return at + strspn(at, " \t\r\n,:"); }

static const char *after_string(const char *at) {
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static const char *walk(Places *places, const json_t *value, const char *at);

static const char *walk_member(Places *places, const json_t *object, const char *at) {
    const char *end = after_string(at);
    const json_t *name = json_loadb(at, (size_t)(end - at), JSON_DECODE_ANY, NULL);
    const char *key = str_or(json_string_value(name), "");
    places_put_key(places, object, key, at);
    places_put_value(places, object, key, next_token(end));
    return walk(places, json_object_get(object, key), next_token(end));
}

// Returns the token after the value.
static const char *walk(Places *places, const json_t *value, const char *at) {
    if (*at == '"')
        return next_token(after_string(at));
    if (*at != '{' && *at != '[')
        return next_token(at + strcspn(at, " \t\r\n,]}"));
    bool is_object = *at == '{';
    at = next_token(at + 1);
    for (size_t i = 0; *at && *at != '}' && *at != ']'; i++) {
        if (!is_object)
            places_put_item(places, value, i, at);
        at =
            is_object ? walk_member(places, value, at) : walk(places, json_array_get(value, i), at);
    }
    return *at ? next_token(at + 1) : at;
}

Places places_of_json(const char *text, size_t length, const json_t *root) {
    Places places = places_start(text, length);
    walk(&places, root, next_token(text));
    return places;
}
