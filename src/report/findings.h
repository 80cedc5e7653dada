// A run or a diff as one neutral list, from which the formats for CI are written. It is always in
// English, and it holds a failure exactly when the command fails.
#pragma once

#include "judge/scan_diff.h"
#include "judge/verdict.h"

typedef enum {
    STANDING_PASSED,
    STANDING_SKIPPED,
    STANDING_WAIVED,
    STANDING_FAILED,
    STANDING_BROKEN, // no answer where one was expected, which fails too
    STANDING_COUNT,
} Standing;

typedef struct {
    const char *id;
    const char *item; // what a scan found, or NULL
    Category category;
    const char *severity; // high, medium or low
    const char *title, *about, *help;
    Standing standing;
    const char *mark;    // FAIL, FLIP, OPENED, ...
    const char *message; // one sentence
    Strings notes;       // the rule, the waiver, the cure
    const Waiver *waiver;
    bool was_failing;       // in the baseline, and it passes without being mended
    const char *file;       // to mend, or NULL
    int line;               // or 0
    const char *class_name; // in JUnit, for a row that is no check and so has no category
} FindingRow;

typedef struct {
    const char *subject; // what was measured: the same from one run to the next
    const char *created; // or NULL
    Strings remarks;
    LIST(FindingRow) rows;
    const char *problem; // why the command did not finish, or NULL
    Strings narrowing;   // the options that leave checks out
} Findings;

Strings run_narrowing(const JudgedRun *run);
Findings findings_of_run(const JudgedRun *run);
Findings findings_of_failure(const char *cause);
Findings findings_of_diff(const Diff *diff);
Findings findings_of_scans(const ScanDiff *diff);

void write_sarif(Buf *out, Findings findings);
void write_junit(Buf *out, Findings findings);
