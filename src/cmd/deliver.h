// --format and --out: sending one result to standard output and to any number of files.
#pragma once

#include "cmd/command.h"
#include "report/page.h"

// `formats` ends with a NULL name, and its first is the default. A file's ending names its format,
// except that a lone --out takes --format when that is given; standard output then has the default.
bool deliver(const Args *args, const Format *formats, const void *subject, Error *error);
// One of those files.
bool deliver_file(const Args *args, const char *path, const Format *formats, const void *subject,
                  Error *error);
// Refuses, before any work is done, a file whose ending names a format that the command lacks.
bool deliver_check(const Args *args, Error *error);
bool deliver_check_file(const Args *args, const char *path, Error *error);
Strings command_formats(const Command *command);
Strings command_endings(const Command *command); // one for each of its formats
bool is_standard_output(const char *path);

// How a format is shown on standard output: in colour only on a terminal.
Style standard_style(const char *format);

static inline Status status_of(bool succeeded) { return succeeded ? STATUS_OK : STATUS_UNUSABLE; }
