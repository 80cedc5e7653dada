// Measuring an agent's releases, all in the same way, until each change between them is placed.
#pragma once

#include "judge/bisection.h"
#include "workflow/batch.h"
#include "workflow/releases.h"

// The version of a sample that stands for the request's own program, and for no cached release.
extern const char installed_version[];

typedef struct {
    Shelf *shelf;
    Request request;       // with its settings read, so that every release gets the same
    const char *archive;   // a folder that gains a run for each release; or NULL
    const Snapshot *first; // set by the first measurement, whose home all the others get
} Series;

// Readies a request as an audit's: the target starts with its own settings, or a runtime with
// `files`.
bool series_read_own_settings(Request *request, Strings files, Error *error);
// Fetches what it needs, and leaves the bisection judged. False if the archive can't be written.
bool series_bisect(Series series, Bisection *bisection, Error *error);
