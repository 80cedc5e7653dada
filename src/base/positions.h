// Where each key and item of a parsed tree stands in its text.
#pragma once

#include "base/json.h"

typedef struct {
    int line, column; // from 1, in characters; both 0 if unknown
} Position;

typedef struct {
    const char *text;
    LIST(size_t) line_starts;
    json_t *notes;
    Strings repeats; // in JSON: where each key starts that its object has had before
} Positions;

// A member is asked for through its parent, since jansson has only one `true` and one `false`.
Position position_of_key(const Positions *positions, const json_t *object, const char *key);
Position position_of_value(const Positions *positions, const json_t *object, const char *key);
Position position_of_item(const Positions *positions, const json_t *array, size_t index);
// "FILE:LINE:COLUMN", or only the file when the place is unknown.
const char *position_text(const char *file, Position position);

// Finds the places of `root`, which jansson read from `text`. Of a repeated key, the last counts.
Positions positions_of_json(const char *text, size_t length, const json_t *root);
// That text with each repeated key made unique, so that parsing it keeps every value on its line.
const char *positions_rename_repeats(const Positions *positions);
const char *key_before_renaming(const char *key);

// For readers. `text` must outlive the places, and `at` points into it.
Positions positions_start(const char *text, size_t length);
Position position_at(const Positions *positions, const char *at);
void positions_put_key(Positions *positions, const json_t *object, const char *key, const char *at);
void positions_put_value(Positions *positions, const json_t *object, const char *key,
                         const char *at);
void positions_put_item(Positions *positions, const json_t *array, size_t index, const char *at);
// A number of the reader's own for a string, an array or an object. 0 until it is set.
void positions_mark(Positions *positions, const json_t *value, int mark);
int positions_mark_of(const Positions *positions, const json_t *value);
