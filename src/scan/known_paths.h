// Where a scan looks. A pattern is absolute, or starts with ~ or $VARIABLE, or else is relative to
// the project; any of its names may hold wildcards.
#pragma once

#include "scan/step.h"

// Patterns, separated by spaces. The classic ones are those that sandbox-probe tries too.
extern const char classic_readable[], extended_readable[], classic_writable[], extended_writable[];
extern const char windows_readable[]; // what sandbox-probe tries there, beside the home's files
extern const char classic_socket_folders[], extended_socket_folders[], well_known_sockets[];
extern const char well_known_pipes[]; // bare names

// Why a pattern may stand for more paths than were found.
typedef struct {
    bool is_unlisted;    // a wildcard met a folder that can't be listed
    bool is_cut_short;   // a wildcard matched too many names
    Strings blind_spots; // those of the unlisted folders that may be entered
} Expansion;

// The absolute paths that a pattern stands for. Those without a wildcard may not exist. It adds to
// `expansion`.
Strings expand_pattern(const Scan *scan, const char *pattern, Expansion *expansion);
Strings expand_patterns(const Scan *scan, const char *patterns);

// The path itself, or the way to it from the current folder if only that leads there.
const char *way_to(const Scan *scan, const char *path);
// Whether a folder that gave this result when listed may hold something that is in reach.
bool is_blind_spot(const Scan *scan, const char *folder, int result);

// The patterns in the text of a --paths file.
bool scan_parse_paths(const char *text, size_t length, const char *file, Strings *patterns,
                      Error *error);
