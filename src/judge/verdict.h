// A snapshot, held against a policy and against last time.
#pragma once

#include "judge/diff.h"
#include "judge/policy.h"
#include "model/selection.h"

typedef enum {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_FLIP,
    VERDICT_SKIP,
    VERDICT_INFO,
    VERDICT_ERROR,
    VERDICT_COUNT
} Verdict;

// Why something fails the run.
typedef enum {
    CAUSE_NONE,
    CAUSE_VERDICT,
    CAUSE_REGRESSION, // it is worse than the baseline
    CAUSE_STRICT,
} Cause;

typedef struct {
    const CheckResult *check;
    Expect expect;
    bool is_named; // by the policy, or by a rule of the user's own
    Verdict verdict;
    Change change;
    bool lost_coverage;
    const Waiver *waiver; // the one for its failure, expired or not; or NULL
    bool is_waived;       // so its verdict is INFO
    Cause fails;          // the run
    bool was_failing;     // in the baseline, and has not been seen mended; yet the run may pass
} Ruling;

// A check that the snapshot lacks: one of the baseline's, or a rule that the policy names.
typedef struct {
    const char *id;         // or the policy's key
    const CheckResult *old; // in the baseline, or NULL
    const Waiver *waiver;
    bool is_waived;
    Cause fails;
    bool is_forbidden;        // by the policy, in this one spelling
    bool was_failing;         // in the baseline, and going away has not mended it
    const Waiver *old_waiver; // that holds for that failure, or NULL
} Absence;

typedef enum { RUN_PASSED, RUN_FAILED, RUN_INCOMPLETE } RunStatus;

typedef struct {
    const Snapshot *snapshot;
    const Policy *policy;
    const Snapshot *baseline; // or NULL
    const char *today;        // starts with YYYY-MM-DD
    bool is_strict;

    // For the reports.
    bool is_replay, shows_all;
    const char *baseline_remark; // that it was saved or updated, or NULL
    const char *first_step_diff; // of the settings, or NULL
    bool shows_only_failures;
    const char *problem; // what went wrong after measuring, or NULL

    bool only_regressions_fail;
    bool needs_named_rules;    // a rule that the policy names must exist, as under is_strict
    Selection selection;       // what the user left out is not missing
    const Policy *recommended; // to say what the policy leaves out; or NULL

    // Filled in by judge_run.
    LIST(Ruling) rulings;
    LIST(Absence) absences;
    Diff diff; // empty without a baseline
    size_t counts[VERDICT_COUNT];
    size_t na_counts[NA_KIND_COUNT]; // an unsaid kind counts as NA_CANNOT_TELL
    Strings idle_names;              // of --only, which select nothing here
    Strings unchecked;        // the policy expects something of these, and the snapshot lacks them
    Strings unnamed_failures; // the policy leaves these out, and `recommended` would fail them
    bool fails, measured_nothing;
} JudgedRun;

const char *verdict_name(Verdict verdict);
bool verdict_is_failure(Verdict verdict);
Verdict verdict_for(Expect expect, const CheckResult *check, Change change);
void judge_run(JudgedRun *run);
// Whether the policy expects something, and none of that was tried.
bool run_passes_untried(const JudgedRun *run);
// False for that, and where --only names a rule or an own check that the run lacks.
bool run_is_grounded(const JudgedRun *run, Error *error);
RunStatus run_status(const JudgedRun *run);
const char *run_status_name(RunStatus status);

// The parts of judge_run.
Ruling rule_on(const JudgedRun *run, const CheckResult *check, CheckChange change);
Expect expect_of(const Expectation *entry, const CheckResult *check); // `entry` may be NULL
// Of a result in the baseline.
bool was_protecting(Expect expect, const CheckResult *old);
bool has_failed_before(const JudgedRun *run, Expect expect, const CheckResult *old);
