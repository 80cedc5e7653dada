// What the user expects of each check, and the failures that they accept for a while.
#pragma once

#include "model/glob_index.h"
#include "model/own_check.h"

typedef struct {
    const char *pattern; // an id or a glob
    Expect expect;
    bool is_literal;
    int layer; // 0 for a policy that extends nothing, and one more for each that extends it
} Expectation;

typedef struct {
    const char *pattern, *reason;
    const char *expires; // YYYY-MM-DD, its last day
    const char *owner;   // or NULL
    Strings machines;    // the labels that it is for, or globs of them; empty for every machine
    bool is_literal;
} Waiver;

typedef struct {
    const char *name;               // its file, or its preset
    const char *extends;            // a preset or a path, as written; or NULL
    const char *extends_place;      // where that is written, for errors
    LIST(Expectation) expectations; // the lowest layer's first
    LIST(Waiver) waivers;
    LIST(OwnCheck) checks;                             // each has an expectation too
    const GlobIndex *expectation_index, *waiver_index; // made by policy_index
    const char *machine; // the label of the one being judged; NULL takes no waiver that names any
} Policy;
