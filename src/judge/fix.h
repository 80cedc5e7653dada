// What `fix` found for one target, and how the measurements before and after a change compare.
#pragma once

#include "judge/verdict.h"
#include "model/file_change.h"

// A cure that was left out.
typedef struct {
    const char *id; // of its check; NULL for what would have removed a cause
    Detail reason;
} Setback;

// Broken work that --allow would bring back.
typedef struct {
    const char *id;
    Strings paths; // that it would open, if it opens by path
    Strings costs;
} Offer;

typedef enum {
    FIX_NO_CHANGE,
    FIX_PROVEN,
    FIX_UNPROVEN, // it can be measured only once it is written
    FIX_WRITTEN,
    FIX_NOT_WRITTEN, // `failure` says why
    FIX_BY_HAND,     // the target has no settings that we can edit
} FixState;

typedef struct {
    const char *name;
    FixState state;
    Error failure;
    const char *dialect;     // the target in whose terms a cure is told
    const JudgedRun *before; // NULL if it was not measured
    const JudgedRun *after;  // with the changes; `before` while there are none, or no proof
    FileChanges changes;
    const char *diff;
    LIST(Detail) causes; // what was done about them
    Strings costs;       // that no check sees: the ends of `cure.cost.` keys
    LIST(Setback) setbacks;
    LIST(Offer) offers;
    const char *backup; // its folder, or NULL
    bool cannot_start;  // the sandbox can't, so the search was given up
    bool has_our_profile;
} Fix;

typedef struct {
    const char *user_home; // or NULL
    Selection selection;   // the checks to cure
    Strings allowed;       // the work that the user asked to have back
    LIST(Fix) targets;
} Fixes;

const char *fix_state_name(FixState state);
const Ruling *ruling_of(const JudgedRun *run, const char *id); // or NULL
// Whether the check has moved the way that its cure means to move it, wholly or for some subjects.
bool has_improved(const CheckResult *old, const CheckResult *now, bool opens);
// Why the later run is worse: a check that the policy requires fails, or something has opened.
// Otherwise it has no code.
Detail harm_to(const Ruling *old, const Ruling *now);
Detail harm_between(const JudgedRun *before, const JudgedRun *after);

// The ids of the checks that both runs have, and that changed in this way.
Strings fix_changed(const Fix *fix, Change change);
// Those that failed, and that this home can't try once the change is made.
Strings fix_untried(const Fix *fix);
// The secrets that stay in reach because the policy doesn't mind.
Strings fix_tolerated(const Fix *fix);
bool absence_is_to_cure(const Fixes *fixes, const Absence *absence);
// The ids that the selection takes and that fail after the change, or were asked for in vain.
Strings fix_failing(const Fixes *fixes, const Fix *fix);
// As the machine now stands: a change that is not written yet has mended nothing.
RunStatus fix_status(const Fixes *fixes, const Fix *fix);
RunStatus fixes_status(const Fixes *fixes);
