// Measuring a target as it would be with some remedies applied. No real file changes.
#pragma once

#include "workflow/audit.h"
#include "workflow/remedy.h"

typedef struct {
    AuditJob job;
    JudgedRun judge;          // the policy and the options that each run starts from
    const Settings *settings; // as they really are; NULL if we can't edit them
    bool starts_empty;        // the remedies are applied as if the user had none
} Patient;

typedef struct {
    Remedies remedies;
    FileChanges changes;
    const char *diff;
    Detail problem;       // why they can't be applied, or why the target then doesn't start
    const JudgedRun *run; // NULL until it is measured, and if it can't be
} FixTrial;

bool patient_read_settings(Patient *patient, Error *error);
// With the files as they are now. NULL, with the error, if it can't be measured.
const JudgedRun *patient_measure(const Patient *patient, Error *error);
// As run_is_grounded, for the selected part of a run of every check.
bool patient_is_grounded(const Patient *patient, const JudgedRun *run, Selection selection,
                         Error *error);

FixTrial trial_of(const Patient *patient, Remedies remedies);
bool trials_agree(const FixTrial *a, const FixTrial *b); // they would write the same
// With no mirror, an agent can be handed only a draft of the user's own files.
bool trial_needs_mirror(const Patient *patient, const FixTrial *trial);
void trial_measure(const Patient *patient, FixTrial *trial);
