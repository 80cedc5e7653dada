// Naming the characters that pasted text brings along, and that its owner can't see to be wrong.
#pragma once

#include "base/msg.h"

// If the character at `at` is one of them, a sentence that names it and its cure; else NULL.
const char *lookalike_sentence(const char *at);
