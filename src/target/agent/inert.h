// Telling the values that can name no program and no place from those that might.
#pragma once

#include "base/json.h"

// Letters, digits and a little punctuation; and no absolute path, address or way upwards.
bool is_plain_word(const char *text);
// True if it holds only numbers, flags, and words that are no program in PATH and no file in
// `workdir`.
bool names_nothing(json_t *value, const char *workdir);
