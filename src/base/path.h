// Paths as text, with '/' between the names on every system.
#pragma once

#include "base/str.h"

bool path_is_absolute(const char *path); // "/x", or "C:/x"
const char *path_join(const char *folder, const char *name);
const char *path_parent(const char *path); // "." for a bare name
const char *path_name(const char *path);
// What follows `folder` in `path`: "" for the folder itself, NULL for a path that isn't in it.
const char *path_within(const char *path, const char *folder);
// Where a typed path leads: "~" is `home`, and a relative one starts in `folder`.
const char *path_as_typed(const char *path, const char *home, const char *folder);
// `folder` and those above it, as far as `top`, or else the root.
Strings path_and_above(const char *folder, const char *top);
bool path_is_in_any(const char *path, Strings folders);
// Without ".", ".." or repeated and trailing slashes. Links are not looked at.
const char *path_normalize(const char *path);
