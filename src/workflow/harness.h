// Which rows a matrix has, and their names, which are those of sandbox-probe's archive.
#pragma once

#include "target/target.h"

typedef struct {
    const char *name;
    const Target *target;
    TargetOptions options; // but for the settings, which are not read yet
    Strings settings_files;
} Harness;
typedef LIST(Harness) Harnesses;

// A user's OPTION TARGET=VALUE; for `wrap`, NAME=TEMPLATE.
typedef struct {
    const char *option, *text;
} Assignment;
typedef LIST(Assignment) Assignments;

// `mode` is what --sandbox takes, or NULL.
const char *harness_name(const Target *target, const char *mode);
// The baseline, and then those that are `wanted` as TARGET or TARGET:MODE, or else all installed.
bool harnesses_choose(Strings wanted, Assignments assignments, Harnesses *chosen, Error *error);
