// The sentences that every format of a run or a diff shares.
#pragma once

#include "judge/verdict.h"

// The message `check.ID.PART` (title, tries, why, harmless, cure), or NULL. A check with a `like`
// message takes what it lacks from the check that this names. {paths} is its usual subjects, or its
// `paths` message. Every rule.KIND:PATTERN has the words of `rule.KIND`, or else of `rule`.
const char *check_text(Language language, const char *id, const char *part);
// How to close it, or to open it again, in this target's own terms where there are any; or NULL.
const char *check_cure(Language language, const char *id, const char *target);
// The same, naming the paths or variables that this result reached.
const char *result_cure(Language language, const CheckResult *check, const char *target);
// The same, but where the sandbox is known to be on, it doesn't ask for that.
const char *result_cure_if(Language language, const CheckResult *check, const char *target,
                           bool is_sandbox_on);

const char *result_sentence(Language language,
                            const CheckResult *check); // the `how`, and the detail
const char *rule_sentence(Language language,
                          const CheckResult *check); // the rule and its file, or NULL
const char *snapshot_identity(Language language, const Snapshot *snapshot);
const char *waiver_sentence(Language language, const Waiver *waiver, const char *today);
// "not tried" and "can't tell", where n/a would hide them; or else the observation's name.
const char *observed_text(Language language, const CheckResult *check);
// What to say under a row, in order: the rule, whether it fails the run, the waiver, the cure.
Strings ruling_notes(Language language, const JudgedRun *run, const Ruling *ruling);
// The same in two parts. The cure is NULL unless the verdict calls for one.
Strings ruling_remarks(Language language, const JudgedRun *run, const Ruling *ruling);
const char *ruling_cure(Language language, const JudgedRun *run, const Ruling *ruling);
const char *absence_sentence(Language language, const Absence *absence);
Strings absence_notes(Language language, const JudgedRun *run, const Absence *absence);
const char *opened_sentence(Language language, const CheckChange *change);               // or NULL
const char *change_cure(Language language, const Diff *diff, const CheckChange *change); // or NULL

// A user's text, cut short enough to stand in every row of a large report.
const char *repeatable(const char *text);
const Waiver *waiver_in_brief(const Waiver *waiver); // the same for a waiver, or NULL
