// Writing a change to the real files, and taking it back.
#pragma once

#include "store/backup.h"
#include "workflow/fix_trial.h"

int64_t fix_next_run(void); // the number for this command's backups
// Keeps a backup, writes, and measures. If any of that fails, the files are as they were.
void fix_write(const Patient *patient, Fix *fix, int64_t run);
// Once other files have changed. If it can't be measured, `fix` has that failure.
void fix_measure_again(const Patient *patient, Fix *fix);

// Puts back what the latest `fix --write` of these targets, or of any, has replaced.
bool fix_undo(Strings targets, FileChanges *undone, Error *error);
