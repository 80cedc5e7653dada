// Where each key and item of a parsed tree stands in its text.
#pragma once

#include "base/json.h"

typedef struct {
    int line, column; // from 1, in characters; both 0 if unknown
} Place;

typedef struct {
    const char *text;
    LIST(size_t) line_starts;
    json_t *notes;
} Places;

// A member is asked for through its parent, since jansson has only one `true` and one `false`.
Place place_of_key(const Places *places, const json_t *object, const char *key);
Place place_of_value(const Places *places, const json_t *object, const char *key);
Place place_of_item(const Places *places, const json_t *array, size_t index);
// "FILE:LINE:COLUMN", or only the file when the place is unknown.
const char *place_text(const char *file, Place place);

// Finds the places of `root`, which jansson read from `text`. Of a repeated key, the last counts.
Places places_of_json(const char *text, size_t length, const json_t *root);

// For readers. `text` must outlive the places, and `at` points into it.
Places places_start(const char *text, size_t length);
Place place_at(const Places *places, const char *at);
void places_put_key(Places *places, const json_t *object, const char *key, const char *at);
void places_put_value(Places *places, const json_t *object, const char *key, const char *at);
void places_put_item(Places *places, const json_t *array, size_t index, const char *at);
// A number of the reader's own for a string, an array or an object. 0 until it is set.
void places_mark(Places *places, const json_t *value, int mark);
int places_mark_of(const Places *places, const json_t *value);
