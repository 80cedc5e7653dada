// A reader for all of TOML 1.0.
#pragma once

#include "base/positions.h"

enum { TOML_DEPTH_LIMIT = 100, TOML_SIZE_LIMIT = 1 << 20 };

// What JSON has no type for is a string in the tree, spelled as in the file.
typedef enum {
    TOML_ORDINARY,
    TOML_DATE,           // 2026-01-31
    TOML_TIME,           // 09:30:00
    TOML_LOCAL_DATETIME, // 2026-01-31T09:30:00
    TOML_DATETIME,       // the same with Z or an offset
    TOML_NOT_FINITE,     // inf or nan
} TomlKind;

// The top table, with its keys in the file's order; or NULL, and an error that names `file`, the
// line and the column. `positions` may be NULL.
json_t *toml_parse(const char *text, size_t length, const char *file, Positions *positions,
                   Error *error);
TomlKind toml_kind(const Positions *positions, const json_t *value);

// Text as a TOML string, with its quotes.
const char *toml_quote(const char *text);
