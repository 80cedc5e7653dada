// The plan on its way into a sandbox, and the result on its way out. No I/O.
#pragma once

#include "worker/attempt.h"

const char *plan_encode(const Plan *plan);
// For a sandbox that shows none of our files: the same as one harmless word.
const char *plan_encode_as_word(const Plan *plan);
bool plan_is_word(const char *argument);
bool plan_decode(const char *text, size_t length, Plan *plan); // either form

const char *result_marker(const char *nonce);
const char *result_encode(const char *nonce, Results results, size_t count);

typedef enum {
    RESULT_WHOLE,
    RESULT_MISSING, // the worker never started
    RESULT_CUT,
    RESULT_FORGED, // not this run's, altered, or told twice in different words
} ResultState;

// Finds the result among whatever else the runner printed.
ResultState result_decode(const char *output, const char *nonce, size_t count, Results *results);
