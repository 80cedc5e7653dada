// What measurements of some releases show, and which release to measure next.
#pragma once

#include "judge/sample.h"
#include "judge/verdict.h"

// One check's change. No release between the two gave an answer for it.
typedef struct {
    CheckChange check;
    Sample *before, *after;
    Sample *unconfirmed; // one of those that has shown its side only once, or NULL
} Boundary;

// Releases that say nothing of a check for which others have an answer.
typedef struct {
    const char *id;
    Samples samples;
} Gap;
typedef LIST(Gap) Gaps;

typedef struct {
    LIST(Sample) samples; // oldest first
    Selection selection;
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

Strings gap_versions(const Gap *gap);
void bisection_judge(Bisection *bisection);
// What a judged bisection needs measured, for the first time or again. NULL when it is done.
Sample *bisection_next(const Bisection *bisection);
bool bisection_straddles(const Bisection *bisection, const Sample *sample); // a boundary does
// Those with a problem that leave the answer less exact than it could be.
Samples bisection_skipped(const Bisection *bisection);
// It opened, stopped working, or is no longer known to be safe.
bool boundary_is_worse(const Boundary *boundary);
bool boundary_is_exact(const Boundary *boundary); // no release lies between its sides
// Why the question is not wholly answered. It has no text if it is.
Error bisection_shortfall(const Bisection *bisection);
RunStatus bisection_status(const Bisection *bisection);
