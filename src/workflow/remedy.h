// The things that `fix` can do to an agent's settings, and which of them a measurement calls for.
#pragma once

#include "judge/fix.h"
#include "model/cure.h"
#include "settings/draft.h"

typedef struct {
    const CheckResult *check; // that it cures; NULL if it removes a cause
    const Cure *cure;         // NULL if it mends a file that the agent drops
    CureEdits edits;          // with those that it needs
    Strings costs;
    Detail deed; // for a cause: what it does, and to which `file` and `key`
} Remedy;
typedef LIST(Remedy) Remedies;

CureDialect cure_dialect(Dialect dialect); // of one that can be edited

// For what makes every other setting idle: a dropped file, and a sandbox that is off.
Remedies remedies_for_causes(const Settings *settings, const JudgedRun *run);
// The check's cures in this dialect, the best first: those that open it, or those that close it.
Remedies remedies_for(Dialect dialect, const CheckResult *check, bool opens);
// One for a rule that the policy names, and that the settings lack.
Remedies remedies_for_absence(Dialect dialect, const Absence *absence);

bool remedy_equals(const Remedy *a, const Remedy *b);
bool remedy_apply(const Remedy *remedy, Draft *draft, Detail *obstacle);
