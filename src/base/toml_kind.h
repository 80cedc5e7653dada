// The TOML reader's limits, and the kinds of value that it tells apart.
#pragma once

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
