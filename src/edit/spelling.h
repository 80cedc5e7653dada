// How new keys and values are written, so that they look like the rest of their file.
#pragma once

#include "edit/outline.h"

const char *document_newline(Document document);
const char *document_indent(Document document); // one step of it
// The white space that starts the line in which `at` stands.
const char *margin_at(Document document, const char *at);

const char *spell_keys(Syntax syntax, Strings keys);
// Where its line starts with `margin`. With NULL for that, it stays on one line.
const char *spell_value(Document document, json_t *value, const char *margin);
// The same after its keys, if it has any.
const char *spell_member(Document document, Strings keys, json_t *value, const char *margin);
