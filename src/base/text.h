// Unicode text: repairing it, making it safe to show, and measuring it on a terminal.
#pragma once

#include "base/str.h"

enum { UTF8_INVALID = -1 };

// Decodes the character at *text and steps past it; an invalid sequence costs one byte.
int32_t utf8_next(const char **text);
void utf8_add(Buf *buf, int32_t character);
// Whether a reader would miss it or be misled by it: a control or direction character, one that
// shows as nothing, or one that passes for a plain space.
bool text_is_hidden(int32_t character);

// Valid UTF-8, with each invalid byte spelled \xNN. Valid text is returned as it is.
const char *text_repair(const char *text);
// The same on one line, with every hidden character spelled out as well.
const char *text_printable(const char *text);
// The columns that printable text takes on a terminal.
size_t text_width(const char *text);
// At most `width` columns, ending in "..." if something was cut.
const char *text_shorten(const char *text, size_t width);
// Lines of at most `width` columns, broken at spaces where there are any. Never empty.
Strings text_wrap(const char *text, size_t width);
