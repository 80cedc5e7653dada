// What the TOML reader's two halves share: toml.c has the structure, toml_scalar.c the values.
#pragma once

#include "base/positions.h"
#include "base/toml_kind.h"

typedef struct {
    const char *at; // in text that is valid UTF-8, with no stray control character
    const char *file;
    Positions positions;
    Error *error;
} TomlReader;

// Sets the error to the message `toml.PROBLEM`, at this place. Always NULL.
json_t *toml_fail(TomlReader *reader, const char *at, const char *problem);
// Steps over `word` if it is next.
bool toml_take(TomlReader *reader, const char *word);
bool toml_take_newline(TomlReader *reader);

json_t *toml_read_string(TomlReader *reader, bool may_span_lines); // at its opening quote
json_t *toml_read_bare_value(TomlReader *reader);                  // a boolean, number or date
