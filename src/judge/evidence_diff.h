// What has opened within a check whose answer has not changed.
#pragma once

#include "model/snapshot.h"

// One open thing makes a check allowed, and must not hide that another has opened. These are the
// paths, variables and addresses that were shut, in a check that is allowed on both sides.
Strings things_opened(const CheckResult *old, const CheckResult *new); // either may be NULL
// The same for those who keep no evidence: a short text of each result, or NULL, and whether a
// thing has opened between two such texts.
const char *things_in_brief(const CheckResult *check);
const char *all_things_in_brief(const CheckResult *check); // of a check that is shut, too
bool has_opened_further(const char *old, const char *new);
// Keeps each thing's last answer in the object `is_shut`. True if one was shut, and is now open.
bool record_things(json_t *is_shut, const char *brief); // `brief` may be NULL

Strings calls_that_now_ask(const CheckResult *old, const CheckResult *new); // either may be NULL
