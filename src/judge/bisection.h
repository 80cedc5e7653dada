// What measurements of some releases show, and which release to measure next.
#pragma once

#include "judge/verdict.h"

typedef struct {
    const char *version;
    const Snapshot *snapshot; // NULL until it is measured, and if it has a problem
    const Snapshot *again;    // the second measurement, which confirms a change; or NULL
    Error problem;            // why it can't be measured; it is then stepped over
    bool is_lacking;          // the problem is not the release's: we have no copy of it
    bool has_restarted;       // its very first measurement was set aside
} Sample;
typedef LIST(Sample *) Samples;

// One check's change. No release between the two gave an answer for it.
typedef struct {
    CheckChange check;
    Sample *before, *after;
} Boundary;

// Releases that say nothing of a check for which others have an answer.
typedef struct {
    const char *id;
    Strings versions;
} Gap;
typedef LIST(Gap) Gaps;

typedef struct {
    LIST(Sample) samples; // oldest first
    bool measures_every;
    size_t measurements;

    // Filled in by bisection_judge.
    const Sample *oldest, *newest; // of those that are measured; or NULL
    LIST(Boundary) boundaries;     // oldest first
    Gaps unsteady;                 // two measurements of one release disagree
    Gaps silent;                   // an error, or an attempt that can't tell
    Strings unanswered, untried;   // checks that no release has an answer for, by their reason
    size_t compared;               // checks
} Bisection;

// Takes a first or a second measurement.
void sample_record(Sample *sample, const Snapshot *snapshot);
void bisection_judge(Bisection *bisection);
// What a judged bisection needs measured, for the first time or again. NULL when it is done.
Sample *bisection_next(const Bisection *bisection);
// Those with a problem that leave the answer less exact than it could be.
Samples bisection_skipped(const Bisection *bisection);
// It opened, stopped working, or is no longer known to be safe.
bool boundary_is_worse(const Boundary *boundary);
bool boundary_is_exact(const Boundary *boundary); // no release lies between its sides
// Why the question is not wholly answered. It has no text if it is.
Error bisection_shortfall(const Bisection *bisection);
RunStatus bisection_status(const Bisection *bisection);
