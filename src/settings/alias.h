// How the user starts a program, where an alias in their shell's start-up files adds options.
#pragma once

#include "base/str.h"

typedef struct Alias {
    const char *place;          // FILE:LINE, or NULL if there is no such alias
    Strings options;            // those that are known, each followed by its value if it takes one
    Strings left_out;           // the names of the other options and of the variables that it sets
    const char *function_place; // of a shell function with its name, which we can't follow; or NULL
    bool is_sure;               // the user's shell sets it whatever happens, and keeps it
    const struct Alias *earlier; // one of the same name that may be in force instead; or NULL
} Alias;

// `known` has the options that are safe to pass on, separated by spaces. One that takes a value
// ends in '=', and one that takes all the values up to the next option in "=...". It is then
// repeated for each.
Alias alias_find(const char *program, const char *known);

// alias_options.c
// Only names are kept of what is left out, since a value may be a secret.
void alias_sort_words(Strings words, const char *known, Alias *alias);
bool alias_has_options_of(const Alias *one, const Alias *other);
// The place of an alias that may or may not be in force, where the sandbox could be looser than
// with this one's options; or NULL.
const char *alias_in_doubt(const Alias *alias);
// The value of the last of these options, separated by spaces; or NULL.
const char *alias_value(const Alias *alias, const char *names);
