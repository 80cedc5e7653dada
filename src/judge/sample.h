// One release of a bisection, and what its measurements show together.
#pragma once

#include "model/snapshot.h"

typedef struct {
    const char *version;
    LIST(const Snapshot *) takes; // its measurements
    Snapshot *snapshot;           // what they show together; NULL with none, or with a problem
    Error problem;                // why it can't be measured; it is then stepped over
    bool is_lacking;              // the problem is not the release's: we have no copy of it
} Sample;
typedef LIST(Sample *) Samples;

// The name of an answer, or of there being nothing to block. NULL for doubt, for a check that
// wasn't tried, and for NULL.
const char *known_state(const CheckResult *check);

void sample_record(Sample *sample, const Snapshot *take);
// Whether two of its measurements show what its snapshot has for this check.
bool sample_confirms(const Sample *sample, const char *id);
// Whether they contradict each other, or further ones are not likely to confirm it.
bool sample_is_unsteady(const Sample *sample, const char *id);
