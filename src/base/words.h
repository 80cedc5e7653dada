// Shell words, with no shell.
#pragma once

#include "base/str.h"

// Splits as a POSIX shell does, expanding nothing. False if a quote or a backslash is left open.
bool words_split(const char *line, Strings *words);
const char *words_quote(const char *word);
const char *words_join(Strings words);
