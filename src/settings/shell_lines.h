// What the lines of a shell's start-up file do, as far as can be told without running them.
#pragma once

#include "base/str.h"

#define SHELL_ALIAS_FILES "*alias*|*abbr*"

// What may keep a file's next line from running.
typedef struct {
    int depth;           // of blocks, such as an `if` or a function
    bool may_return;     // harmlessly, from the outermost of them
    const char *end_tag; // of a here-document, or NULL
    bool may_have_left;
} ShellFlow;

// What each `alias NAME=TEXT`, or fish's `alias NAME TEXT...`, makes of the program.
Strings shell_alias_texts(const char *line, const char *program);
bool shell_starts_function(const char *line, const char *program);
const char *shell_with_home(const char *value);
// Only a file that is named for its aliases: the others that a shell takes in may hold secrets.
const char *shell_sourced_aliases(const char *line);
// A `return` is harmless in a function, or where it turns away a shell that is not interactive.
void shell_follow_flow(ShellFlow *flow, const char *line);
// The next line, with those that continue it.
const char *shell_take_line(Strings lines, size_t *next);
// With $NAME, ${NAME} and ${NAME:-otherwise} filled in. One that is not set stays as it is.
const char *shell_with_variables(const char *text);
