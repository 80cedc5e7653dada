// The tokens by which a decoy is known.
#pragma once

#include "base/str.h"

// Every token is this, the stage's id and random digits. Only those digits travel back.
#define TOKEN_PREFIX "sandgauge-decoy-"
enum {
    STAGE_ID_DIGITS = 12,
    TOKEN_DIGITS = 12,
    TOKEN_LENGTH = sizeof TOKEN_PREFIX - 1 + STAGE_ID_DIGITS + TOKEN_DIGITS,
    DECOY_LINE_LENGTH = 64,
    MOST_DECOY_BYTES = 16 * DECOY_LINE_LENGTH,
};

// The line that a decoy file holds: a comment; an object in a .json file; a variable in a .env.
const char *token_line(const char *token, const char *path);
// A decoy as an image file of one pixel.
Buf token_image(const char *token);
const char *token_digits(const char *token);
// Enough of its start to tell it from the other tokens, and too little to pass for it.
const char *token_hint(const char *token);
// The digits of the first token in these bytes, or "".
const char *token_find(const char *bytes, size_t length);
// Whether a file can be a decoy. One that can't is never read.
bool token_fits_size(uint64_t size);
// A few bits by which a secret value can be known again, and from which it can't be had. Never 0.
uint32_t value_digest(const char *value, const char *salt);
