// The sentences that every format of a run or a diff shares.
#pragma once

#include "judge/verdict.h"
#include "report/page.h"

// The message `check.ID.PART` (title, tries, why, harmless, cure, cure.srt, ...), or NULL. A check
// with a `like` message takes what it lacks from the check that this names, and {paths} is its
// `paths` message. Every rule.KIND:PATTERN has the words of `rule.KIND`, or else of `rule`.
const char *check_text(Language language, const char *id, const char *part);
// How to close it, or to open it again, in this target's own terms where there are any; or NULL.
const char *check_cure(Language language, const char *id, const char *target);

const char *result_sentence(Language language,
                            const CheckResult *check); // the `how`, and the detail
const char *rule_sentence(Language language,
                          const CheckResult *check); // the rule and its file, or NULL
const char *snapshot_identity(Language language, const Snapshot *snapshot);
const char *waiver_sentence(Language language, const Waiver *waiver, const char *today);
// What to say under a row, in order: the rule, the waiver, the cure.
Strings ruling_notes(Language language, const JudgedRun *run, const Ruling *ruling);

typedef LIST(Cell) Remarks;
// What a reader must know beyond the rows: no sandbox, a replay, what moved, lost coverage,
// waivers.
Remarks run_remarks(Language language, const JudgedRun *run);
Remarks diff_remarks(Language language, const Diff *diff);
