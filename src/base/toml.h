// A reader for all of TOML 1.1.
#pragma once

#include "base/positions.h"
#include "base/toml_kind.h"

// The top table, with its keys in the file's order; or NULL, and an error that names `file`, the
// line and the column. `positions` may be NULL.
json_t *toml_parse(const char *text, size_t length, const char *file, Positions *positions,
                   Error *error);
TomlKind toml_kind(const Positions *positions, const json_t *value);

// Text as a TOML string, with its quotes.
const char *toml_quote(const char *text);
