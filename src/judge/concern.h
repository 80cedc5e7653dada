// What fails a run, gathered so that no two concerns say the same thing, the worst first.
#pragma once

#include "judge/verdict.h"

typedef struct {
    const char *kind;                  // the end of its `concern.` message's key
    const Ruling *lead;                // its worst check; NULL if it has an absence instead
    const Absence *absence;            // the first of them
    size_t count;                      // of its checks
    bool is_new;                       // it is worse than the baseline
    Strings new_things;                // if its checks were all open before: what they reach anew
    Strings things;                    // the paths or variables that were reached
    bool only_decoys;                  // the user has none of those
    LIST(const CheckResult *) secrets; // its checks that reached secrets which the user has
    Strings tools;                     // the agent's own, by which they were reached
    bool is_past_shell;                // which reached none of them
} Concern;
typedef LIST(Concern) Concerns;

// The paths and variables that a check's attempts reached.
Strings things_reached(const CheckResult *check);
// As `own_things` for a `run`, which doesn't look for which of them the user really has.
const json_t *all_things_reached(const Snapshot *snapshot);
// `own_things` is an object whose keys are the things that the user really has.
Concerns concerns_of(const JudgedRun *run, const json_t *own_things);
