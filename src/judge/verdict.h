// A snapshot, held against a policy and against last time.
#pragma once

#include "judge/diff.h"
#include "judge/policy.h"

typedef enum {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_FLIP,
    VERDICT_SKIP,
    VERDICT_INFO,
    VERDICT_ERROR,
    VERDICT_COUNT
} Verdict;

typedef struct {
    const CheckResult *check;
    Expect expect;
    bool is_named; // by the policy, or by a rule of the user's own
    Verdict verdict;
    Change change;
    bool lost_coverage;
    const Waiver *waiver; // the one for its failure, expired or not; or NULL
    bool is_waived;       // so its verdict is INFO
    bool fails;           // the run
} Ruling;

typedef struct {
    const Snapshot *snapshot;
    const Policy *policy;
    const Snapshot *baseline; // or NULL
    const char *today;        // starts with YYYY-MM-DD
    bool is_strict;

    // For the reports.
    bool is_replay, shows_all;
    const char *baseline_remark; // that it was saved or updated, or NULL

    // Filled in by judge_run.
    LIST(Ruling) rulings;
    Diff diff; // empty without a baseline
    size_t counts[VERDICT_COUNT];
    bool fails;
} JudgedRun;

const char *verdict_name(Verdict verdict);
Verdict verdict_for(Expect expect, Observed observed, Change change);
void judge_run(JudgedRun *run);
