// Finding out which version of another program this is.
#pragma once

#include "os/os.h"

// The first word that looks like a version, or NULL.
const char *version_in(const char *text);
// From the package.json of the npm package that `program` belongs to, or NULL. It starts nothing,
// and is true where --version is not: srt 0.0.15 calls itself 1.0.0.
const char *version_of_package(const char *program, const char *package);

// Starts `program --version`, to run while something else does. `program` may be NULL.
void version_ask(const char *program, Strings env, OsChild *child);
// Waits for the answer, and releases the child. NULL if there is none.
const char *version_answer(OsChild *child);
