// Measuring many harnesses, each by a `run` of this same program, so that none can cost another.
#pragma once

#include "store/archive.h"
#include "target/target.h"

typedef struct {
    const char *name;
    const Target *target;
    Strings arguments; // for `run`, after --target
} Harness;
typedef LIST(Harness) Harnesses;

// A user's OPTION TARGET=VALUE; for `wrap`, NAME=TEMPLATE.
typedef struct {
    const char *option, *text;
} Assignment;
typedef LIST(Assignment) Assignments;

// The baseline, and then those that are `wanted` as TARGET or TARGET:MODE, or else all installed.
bool harnesses_choose(Strings wanted, Assignments assignments, Harnesses *chosen, Error *error);

typedef struct {
    Strings arguments; // for every `run`
    size_t jobs;       // how many at once
} Batch;

// An entry for each harness. False if not one could be measured. An interrupt ends the program,
// once every run has cleaned up.
bool batch_measure(const Batch *batch, Harnesses harnesses, ArchiveEntries *entries, Error *error);
