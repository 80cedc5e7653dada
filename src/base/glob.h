// Wildcards: `*`, `?`, `[a-z]` and `[!a-z]`, over characters rather than bytes. A backslash makes
// the next character plain, and so is a `[` that nothing closes. Time grows with the product of
// the two lengths at worst.
#pragma once

#include "base/str.h"

bool glob_has_wildcard(const char *pattern);
// For ids and names: `*` matches anything, slashes too.
bool glob_match(const char *pattern, const char *text);
bool glob_match_any(const char *patterns, const char *text); // separated by '|'
// For paths: wildcards stay within one name, and a name that is `**` stands for any number of them.
bool glob_match_path(const char *pattern, const char *path);
// The pattern that matches only `text`.
const char *glob_escape(const char *text);
// The one text that a pattern with no wildcard matches.
const char *glob_unescape(const char *pattern);
// One name that `pattern` matches, with `filler` for each run of stars. NULL if none is found.
const char *glob_example(const char *pattern, const char *filler);
// As agents match a command line: "git push *" also takes the bare command.
bool glob_match_command(const char *pattern, const char *line);
