// Writing: files that are whole or untouched, standard output, and remarks on standard error.
#pragma once

#include "base/msg.h"

// Writes a private file in one step, making its folders. "-", pipes and devices are written to.
bool output_file(const char *path, const char *text, Error *error);
// The same, but a file that exists stays: that sets *exists and is no error.
bool output_new_file(const char *path, const char *text, bool *exists, Error *error);
// What both rest on: a draft beside the file, which `finish` then moves there; with NULL, by a
// rename. Each returns 0, or a negative errno value.
typedef int (*OutputFinish)(const char *draft, const char *path, const void *context);
int output_whole(const char *path, Buf bytes, OutputFinish finish, const void *context);
// Removes what an output_file that was killed left in this folder.
void output_sweep(const char *folder);

bool output_standard(const char *text, Error *error);
// One line on standard error, made safe for a terminal and for a public log.
void output_remark(const char *line);
void output_warning(const char *text);
// A line that replaces the last one, when standard error is a terminal. NULL erases it.
void output_progress(const char *line);
