// How the user starts a program, where an alias in their shell's start-up files adds options.
#pragma once

#include "base/str.h"

typedef struct {
    const char *place;          // FILE:LINE, or NULL if there is no such alias
    Strings options;            // those that are known, each followed by its value if it takes one
    Strings left_out;           // the names of the other options and of the variables that it sets
    const char *function_place; // of a shell function with its name, which we can't follow; or NULL
} Alias;

// `known` has the options that are safe to pass on, separated by spaces. One that takes a value
// ends in '=', and one that takes all the values up to the next option in "=...". It is then
// repeated for each.
Alias alias_find(const char *program, const char *known);
// The value of the last of these options, separated by spaces; or NULL.
const char *alias_value(const Alias *alias, const char *names);
