// --format and --out: sending one result to standard output and to any number of files.
#pragma once

#include "cmd/command.h"
#include "report/page.h"

// `formats` ends with a NULL name, and its first is the default. A file's ending names its format,
// except that a lone --out takes --format when that is given; standard output then has the default.
bool deliver(const Args *args, const Format *formats, const void *subject, Error *error);

// How a format is shown on standard output: in colour only on a terminal.
Style standard_style(const char *format);

static inline Status status_of(bool succeeded) { return succeeded ? STATUS_OK : STATUS_UNUSABLE; }
