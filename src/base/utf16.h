// Between UTF-8 and UTF-16, for Windows and for the files that are saved there.
#pragma once

#include "base/str.h"

// A Windows name may hold half a surrogate pair. It becomes the three bytes that UTF-8 would give
// it, and comes back unchanged. Other invalid UTF-8 becomes U+FFFD.
char *utf16_to_text(const uint16_t *units, size_t count);
uint16_t *utf16_from_text(const char *bytes, size_t length, size_t *count); // and a final 0
