// Messages, from the catalogues in locale/, and errors, which are messages.
#pragma once

#include "base/str.h"

typedef enum { LANGUAGE_EN, LANGUAGE_KO, LANGUAGE_COUNT } Language;

// The user's language is set once, at the start. What needs another one takes a Language.
void msg_set_language(Language language);
Language msg_language(void);
const char *language_code(Language language);

// MSG(key, "path", path) is the message with {path} filled in.
#define MSG(...) MSG_IN(msg_language(), __VA_ARGS__)
// MSG_IN(language, key, ...) is the same in a language that may not be the user's.
#define MSG_IN(language, ...) msg_text((language), (const char *const[]){__VA_ARGS__, NULL})
// `key_and_pairs` is a key, then names and values, then NULL. An unknown key stands for itself.
__attribute__((returns_nonnull)) const char *msg_text(Language language,
                                                      const char *const *key_and_pairs);
// The text with its placeholders still in it, or NULL if the catalogue lacks the key.
const char *msg_template(Language language, const char *key);
const char *msg_fill(const char *template, const char *const *pairs);
// Every key that starts with `prefix`, sorted.
Strings msg_keys(const char *prefix);

// One line for the user that names the place, the cause and the cure.
typedef struct {
    const char *text;
    const char *english; // for a file that others read; a nested sentence may stay as it was
    bool is_in_reports;  // the command got as far as writing them
} Error;

// `return FAIL(error, key, "path", path);` sets the error and is false.
#define FAIL(error, ...) error_fail((error), (const char *const[]){__VA_ARGS__, NULL})
void error_from_message(Error *error, const char *const *key_and_pairs);
static inline bool error_fail(Error *error, const char *const *key_and_pairs) {
    error_from_message(error, key_and_pairs);
    return false;
}
static inline bool error_set(Error *error, const char *text) {
    error->text = error->english = text;
    return false;
}
