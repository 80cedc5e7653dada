// The sentences that each format of a fix's report shares.
#pragma once

#include "judge/fix.h"

// Why this check still fails, or how to close it by hand.
const char *why_it_stays(Language language, const Fix *fix, const char *id);
Strings fix_costs(Language language, const Fix *fix); // those that no check sees
// What the check's work is called, such as "git add"; or else its id.
const char *work_name(Language language, const char *id);
const char *offer_sentence(Language language, const Offer *offer);
