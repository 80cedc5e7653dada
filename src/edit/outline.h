// Where each value stands in the text of a JSON, JSONC or TOML file that is known to parse.
#pragma once

#include "base/json.h"

typedef enum { SYNTAX_JSON, SYNTAX_TOML } Syntax; // JSON may have comments and trailing commas

typedef struct {
    const char *text;
    Syntax syntax;
    const char *newline; // for new lines; NULL for that of its first line
} Document;

// A value with its key; or in TOML a section, whose value is its header.
typedef struct Span {
    Strings keys;                    // several if dotted, and none for an item of a list
    const char *start, *value, *end; // `start` is that of the key
    const char *comma;               // the one after it, or NULL
    LIST(struct Span) members;       // within its brackets, or under its header
} Span;

// For TOML, its members are the sections. The first has no header, and holds the top-level keys.
Span outline_of(Document document);
// The end of the comment that starts here, or else `at`.
const char *outline_after_comment(Syntax syntax, const char *at);
