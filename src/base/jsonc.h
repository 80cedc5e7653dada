// JSON as people write it: with comments, with a comma before a bracket, and in any encoding.
#pragma once

#include "base/str.h"

const char *jsonc_after_comment(const char *at); // `at` itself if none starts there
// Comments and trailing commas become spaces, so that every value stays in its place.
const char *jsonc_blanked(const char *text);
// Without them, and without the lines that held nothing else.
const char *jsonc_stripped(const char *text);
// With U+FFFD for each byte that is no UTF-8, as JavaScript decodes it.
const char *jsonc_decoded(const char *text);
