#include "cmd/gauge.h"

#include "cmd/deliver.h"
#include "judge/concern.h"
#include "model/catalogue.h"
#include "model/id.h"
#include "report/formats.h"
#include "store/policy_file.h"
#include "workflow/first_step.h"

const Option judging_options[] = {
    {"policy", "FILE", 0},
    {"baseline", "DIR", 0},
    {"update-baseline", NULL, 0},
    {"fail-on", "policy|regression", 0},
    {"only", "CHECKS", OPTION_REPEATS},
    {"skip", "CHECKS", OPTION_REPEATS},
    {"all", NULL, 0},
    {"failures-only", NULL, 0},
    {"agent-version", "TEXT", 0},
    {"label", "NAME", 0},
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

static bool check_options(const Args *args, bool only_regressions_fail, Error *error) {
    const char *needs_baseline = only_regressions_fail               ? "--fail-on regression"
                                 : args_has(args, "update-baseline") ? "--update-baseline"
                                                                     : NULL;
    if (needs_baseline && !args_has(args, "baseline") && !args_has(args, "agent-release"))
        return FAIL(error, "args.needs_option", "option", needs_baseline, "needed",
                    "--baseline DIR");
    if (args_has(args, "label") && str_empty(str_trim(args_value(args, "label"))))
        return FAIL(error, "args.needs_value", "option", "label", "value", "NAME");
    return !args_has(args, "all") || !args_has(args, "failures-only") ||
           FAIL(error, "gate.all_and_failures");
}

bool gate_from_args(const Args *args, Gate *gate, Error *error) {
    Selection selection = {args_list(args, "only"), args_list(args, "skip")};
    *gate = (Gate){
        .baseline_folder = args_value(args, "baseline"),
        .updates_baseline = args_has(args, "update-baseline"),
        .exits_zero = args_has(args, "exit-zero"),
        .model = {.is_strict = args_has(args, "strict"),
                  .shows_all = args_has(args, "all") || selection.only.count > 0,
                  .shows_only_failures = args_has(args, "failures-only"),
                  .only_regressions_fail = str_eq(args_value(args, "fail-on"), "regression"),
                  .selection = selection},
    };
    if (!check_options(args, gate->model.only_regressions_fail, error) ||
        !policy_load(NULL, &gate->recommended, error))
        return false;
    gate->policy = gate->recommended;
    return !args_has(args, "policy") ||
           policy_load(args_value(args, "policy"), &gate->policy, error);
}

// With no baseline nothing could be worse, so a lost one would pass anything.
bool gate_load_baseline(const Gate *gate, const char *target, Baseline *baseline, Error *error) {
    return baseline_load(gate->baseline_folder, target, baseline, error) &&
           (baseline->exists || !gate->model.only_regressions_fail || gate->updates_baseline ||
            FAIL(error, "baseline.missing", "path", baseline->path));
}

// For the baseline, so that a later release can tell them from the checks that it adds.
static Strings not_run(const Snapshot *snapshot) {
    const Target *target = target_find(str_or(snapshot->target, ""), &(Error){0});
    Strings ids = {0};
    Catalogue known = catalogue_checks();
    EACH (info, known)
        if ((!id_is_of_route(info->id) || (target && target->tools)) &&
            !snapshot_find(snapshot, info->id))
            LIST_ADD(ids, info->id);
    return ids;
}

JudgedRun gate_judge(const Gate *gate, Snapshot *snapshot, const Baseline *baseline) {
    JudgedRun run = gate->model;
    Snapshot *before = NEW(Snapshot);
    *before = snapshot_selected(&baseline->snapshot, run.selection);
    snapshot->policy_hash = policy_hash(&gate->policy);
    run.snapshot = snapshot;
    run.policy = &gate->policy;
    run.recommended = &gate->recommended;
    run.baseline = baseline->exists ? before : NULL;
    run.today = os_utc_now();
    judge_run(&run);
    Error error = {0};
    if (!run_is_grounded(&run, &error))
        run.problem = error.text;
    snapshot->left_out = not_run(snapshot);
    // A baseline that can't be saved must not cost the report.
    if (!run.measured_nothing &&
        !baseline_keep(baseline, snapshot, run.selection, gate->updates_baseline,
                       &run.baseline_remark, &error))
        run.problem = error.text;
    return run;
}

Status gate_status(const Gate *gate, const JudgedRun *run, Error *error) {
    if (run->measured_nothing)
        return status_of(FAIL(error, "gate.measured_nothing"));
    if (run->problem)
        return status_of(error_set(error, run->problem));
    return run->fails && !gate->exits_zero ? STATUS_FAILED : STATUS_OK;
}

Status gauge(const Args *args, const Request *request, const Snapshot *replayed, Error *error) {
    const char *target = replayed          ? str_or(replayed->target, "replay")
                         : request->target ? request->target->name
                                           : "self";
    Gate gate;
    Baseline baseline;
    Snapshot snapshot;
    Request with_policy = *request;
    with_policy.policy = &gate.policy;
    if (!gate_from_args(args, &gate, error) ||
        !gate_load_baseline(&gate, target, &baseline, error) ||
        !observe(args, &with_policy, replayed, &snapshot, error))
        return STATUS_UNUSABLE;
    gate.policy.machine = snapshot.label = str_or(args_value(args, "label"), snapshot.label);
    gate.model.is_replay = replayed != NULL;
    JudgedRun run = gate_judge(&gate, &snapshot, &baseline);
    run.first_step_diff =
        first_step_diff(request->target_options.settings, &run, all_things_reached(&snapshot));
    return deliver(args, run_formats, &run, error) ? gate_status(&gate, &run, error)
                                                   : STATUS_UNUSABLE;
}
