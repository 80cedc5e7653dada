#include "cmd/gauge.h"

#include "cmd/deliver.h"
#include "judge/verdict.h"
#include "report/formats.h"
#include "store/baseline_file.h"
#include "store/policy_file.h"

const Option judging_options[] = {
    {"policy", "FILE", 0},
    {"baseline", "DIR", 0},
    {"update-baseline", NULL, 0},
    {"only", "CHECKS", OPTION_REPEATS},
    {"skip", "CHECKS", OPTION_REPEATS},
    {"all", NULL, 0},
    {"agent-version", "TEXT", 0},
    {0},
};

const Option report_options[] = {{"format", REPORT_FORMATS, 0},
                                 {"out", "FILE", OPTION_REPEATS},
                                 {"strict", NULL, 0},
                                 {"exit-zero", NULL, 0},
                                 {0}};

static bool observe(const Args *args, const Request *request, const Snapshot *replayed,
                    Snapshot *snapshot, Error *error) {
    if (replayed) {
        *snapshot = snapshot_selected(replayed, request->checks.selection);
        return snapshot->checks.count > 0 || FAIL(error, "selection.empty");
    }
    if (!measure(request, snapshot, error))
        return false;
    snapshot->agent_version =
        str_or(args_value(args, "agent-version"),
               str_or(os_env("SANDBOX_DRIFT_AGENT_VERSION"), snapshot->agent_version));
    return true;
}

Status gauge(const Args *args, const Request *request, const Snapshot *replayed, Error *error) {
    const char *target = replayed          ? str_or(replayed->target, "replay")
                         : request->target ? request->target->name
                                           : "self";
    Selection selection = request->checks.selection;
    bool updates = args_has(args, "update-baseline");
    Policy policy;
    Request with_policy = *request;
    with_policy.policy = &policy;
    Baseline baseline;
    Snapshot snapshot;
    if (updates && !args_has(args, "baseline"))
        return status_of(FAIL(error, "args.needs_option", "option", "--update-baseline", "needed",
                              "--baseline DIR"));
    if (!policy_load(args_value(args, "policy"), &policy, error) ||
        !baseline_load(args_value(args, "baseline"), target, &baseline, error) ||
        !observe(args, &with_policy, replayed, &snapshot, error))
        return STATUS_UNUSABLE;
    snapshot.policy_hash = policy_hash(&policy);

    Snapshot before = snapshot_selected(&baseline.snapshot, selection);
    JudgedRun run = {&snapshot,
                     &policy,
                     baseline.exists ? &before : NULL,
                     os_utc_now(),
                     args_has(args, "strict"),
                     replayed != NULL,
                     args_has(args, "all") || selection.only.count > 0};
    judge_run(&run);
    // A baseline that can't be saved must not cost the report.
    bool is_kept =
        baseline_keep(&baseline, &snapshot, selection, updates, &run.baseline_remark, error);
    if (!deliver(args, run_formats, &run, error) || !is_kept)
        return STATUS_UNUSABLE;
    return run.fails && !args_has(args, "exit-zero") ? STATUS_FAILED : STATUS_OK;
}
