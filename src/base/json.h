// JSON, through jansson. Values live in the current arena, so nobody counts references.
#pragma once

#include <jansson.h>

#include "base/msg.h"

enum { JSON_VALUE_LIMIT = 2000000 };

// Call once, before any other use of jansson.
void json_setup(size_t seed);

// Strict JSON. An error names `file`, the line and the column. `flags` are jansson's.
json_t *json_parse(const char *text, size_t length, const char *file, size_t flags, Error *error);

// A string from any bytes: invalid UTF-8 is repaired, never dropped.
json_t *json_text(const char *text);
json_t *json_texts(Strings texts);
// Each does nothing when the value is NULL.
void json_put(json_t *object, const char *key, json_t *value);
void json_put_text(json_t *object, const char *key, const char *text);
void json_put_int(json_t *object, const char *key, int64_t number);

// NULL, or an empty list, when the key is missing or holds another type.
const char *json_get_text(const json_t *object, const char *key);
Strings json_get_texts(const json_t *object, const char *key);
const char *json_text_in(const json_t *object, const char *key); // "" in place of NULL
bool json_has_text(const json_t *array, const char *text);
// An object for looking up an array's items: by the text at `key`, or by themselves if that is
// NULL. Of two with one name, the later counts.
json_t *json_index(const json_t *array, const char *key);

// These escape every character that text_is_hidden, so their text is safe on a terminal.
const char *json_pretty(const json_t *value);  // indented by two, with a final newline
const char *json_compact(const json_t *value); // one line, keys in their order
// Indented by two, to go inside other JSON: each line but the first starts with `margin`.
const char *json_nested(const json_t *value, const char *margin);

// One line, keys sorted, and only the escapes that JSON demands. Stored hashes rest on these bytes.
const char *json_canonical(const json_t *value);
