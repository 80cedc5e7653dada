// What a runner printed, turned into something to tell the user.
#pragma once

#include "target/target.h"

// Whether `text` holds any of `signs`, which are separated by '|'.
bool text_shows(const char *text, const char *signs);
// Without the value of any secret variable in our own environment.
const char *without_our_secrets(const char *text);
// The end of `text` on one line, with no secret, colour or worker's result in it. NULL if empty.
const char *failure_last_words(const char *text);
// The first line that holds any of `signs`, cleaned in the same way; or NULL.
const char *failure_line_with(const char *text, const char *signs);
// What to do about a cause that the words show, or NULL.
const char *failure_cure(const char *words, int exit_code);

// A message in the user's language and in English: PHRASE(key, "path", path).
#define PHRASE(...) phrase_of((const char *const[]){__VA_ARGS__, NULL})
Error phrase_of(const char *const *key_and_pairs);
// target_explain_failure, for a problem that has values in it.
bool failure_explain(const Target *target, const LaunchResult *launched, Error problem,
                     Error *error);
