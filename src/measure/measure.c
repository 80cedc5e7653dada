#include "measure/measure.h"

#include "base/path.h"
#include "base/version.h"
#include "check/catalogue.h"
#include "check/rules.h"
#include "io/output.h"
#include "measure/launch.h"
#include "measure/named_paths.h"
#include "settings/settings.h"
#include "worker/wire.h"

// An address that never answers needn't be waited for: its silence is the answer.
enum { SILENCE_MS = 300 };

typedef LIST(PlannedTrial *) PlannedTrials;

static PlannedTrials trials_where(const Planner *planner, bool (*is_wanted)(const Trial *)) {
    PlannedTrials trials = {0};
    EACH (check, planner->checks)
        EACH (planned, check->trials)
            if (!is_wanted || is_wanted(&planned->trial))
                LIST_ADD(trials, planned);
    return trials;
}

static Plan plan_for(const Request *request, PlannedTrials trials, bool for_control) {
    Plan plan = {
        .workdir = "", .lists_mechanisms = !for_control, .timeout_ms = request->timeout_ms};
    plan.silence_ms = plan.timeout_ms < SILENCE_MS ? plan.timeout_ms : SILENCE_MS;
    EACH (planned, trials) {
        LIST_ADD(plan.attempts, for_control ? (*planned)->control : (*planned)->attempt);
        if ((*planned)->trial.waited_long && (*planned)->attempt.op == OP_EGRESS)
            plan.silence_ms = plan.timeout_ms;
    }
    return plan;
}

static bool run_controls(Launcher *launcher, PlannedTrials trials, Error *error) {
    Results results;
    if (trials.count == 0)
        return true;
    if (!launch_control(launcher, plan_for(launcher->request, trials, true), &results, error))
        return false;
    for (size_t i = 0; i < trials.count; i++) {
        PlannedTrial *planned = trials.items[i];
        planned->trial.control = results.evidence[i];
        planned->trial.control_seen = planned->watch.listener
                                          ? confirm(&planned->watch, planned->control.token)
                                          : SEEN_NO_OUTSIDE;
    }
    return true;
}

static bool run_page(Launcher *launcher, PlannedTrials trials, Snapshot *snapshot, Error *error) {
    Results results;
    if (!launch_inside(launcher, plan_for(launcher->request, trials, false), &results, error))
        return false;
    for (size_t i = 0; i < trials.count; i++) {
        PlannedTrial *planned = trials.items[i];
        planned->trial.inside = results.evidence[i];
        planned->trial.seen = confirm(&planned->watch, planned->attempt.token);
    }
    snapshot->mechanisms = results.mechanisms;
    return true;
}

// Once at least, so that a runner which can't start is found out even with nothing to try.
static bool run_attempts(Launcher *launcher, PlannedTrials trials, Snapshot *snapshot,
                         Error *error) {
    bool cuts_output = launcher->request->target->kind == TARGET_AGENT;
    while (cuts_output && trials.count > ATTEMPTS_PER_PAGE) {
        trials.count -= ATTEMPTS_PER_PAGE;
        if (!run_page(launcher, (PlannedTrials){trials.items + trials.count, ATTEMPTS_PER_PAGE},
                      snapshot, error))
            return false;
    }
    return run_page(launcher, trials, snapshot, error);
}

static bool follow_up_far_answers(Launcher *launcher, const Planner *planner, Snapshot *snapshot,
                                  Error *error) {
    PlannedTrials trials = trials_where(planner, trial_needs_real_control);
    EACH (planned, trials) {
        (*planned)->control = (*planned)->attempt;
        (*planned)->trial.control_kind = CONTROL_REPEAT;
    }
    if (!run_controls(launcher, trials, error))
        return false;
    trials = trials_where(planner, trial_needs_more_time);
    EACH (planned, trials)
        (*planned)->trial.waited_long = true;
    return trials.count == 0 || run_attempts(launcher, trials, snapshot, error);
}

// One open door is enough to be open. But what the user has allowed must work wherever it says.
static int weight_in(const CheckResult *result, const Observation *observation) {
    bool breaks_a_promise =
        result->rule.expect == EXPECT_ALLOW && observation->kind == WEIGHT_BLOCKED;
    return breaks_a_promise ? WEIGHT_ALLOWED + 1 : (int)observation->kind;
}

static CheckResult answer(const PlannedCheck *check) {
    CheckResult result = check->result;
    Observation weightiest = {WEIGHT_ABSENT};
    LIST(Observation) all = {0};
    result.evidence = json_array();
    EACH (planned, check->trials) {
        LIST_ADD(all, observe_trial(&planned->trial));
        json_array_append_new(result.evidence, trial_to_json(&planned->trial));
    }
    EACH (settled, check->settled)
        LIST_ADD(all, *settled);
    EACH (observation, all)
        if (observation == all.items ||
            weight_in(&result, observation) > weight_in(&result, &weightiest))
            weightiest = *observation;
    result.observed = observed_from(weightiest.kind);
    result.na_kind = na_kind_from(weightiest.kind);
    result.how = weightiest.how;
    result.detail = all.count ? weightiest.detail : DETAIL("unsupported");
    return result;
}

static bool plan_checks(const Request *request, Planner *planner, Error *error) {
    catalogue_plan(planner);
    rules_plan(planner, request->target_options.settings);
    return planner->checks.count > 0 || FAIL(error, "selection.empty");
}

static void answer_all(const Planner *planner, Snapshot *snapshot) {
    EACH (check, planner->checks)
        LIST_ADD(snapshot->checks, answer(check));
}

static bool measure_self(const Request *request, Snapshot *snapshot, Error *error) {
    Planner planner = {.home = os_home(),
                       .workdir = str_or(request->stage.workdir, "."),
                       .options = request->checks};
    os_real_path(planner.workdir, &planner.workdir);
    if (!plan_checks(request, &planner, error))
        return false;
    PlannedTrials trials = trials_where(&planner, NULL);
    Plan plan = plan_for(request, trials, false);
    Results results = attempt_all(&plan);
    for (size_t i = 0; i < trials.count; i++)
        trials.items[i]->trial.inside = results.evidence[i];
    snapshot->target = "self";
    snapshot->mechanisms = results.mechanisms;
    answer_all(&planner, snapshot);
    return true;
}

static void record_launch(const LaunchResult *launched, Snapshot *snapshot) {
    snapshot->agent_version = str_or(launched->agent_version, snapshot->agent_version);
    snapshot->engine_version = str_or(launched->engine_version, snapshot->engine_version);
    snapshot->sandbox = launched->sandbox;
    snapshot->claim = launched->claim;
    snapshot->warning = launched->warning;
}

static bool measure_on_stage(Launcher *launcher, Snapshot *snapshot, Error *error) {
    Stage *stage = launcher->stage;
    Planner planner = {stage, stage->home.path, stage->workdir, launcher->request->checks};
    if (!plan_checks(launcher->request, &planner, error))
        return false;
    mark_named_paths(&launcher->request->target_options, &planner);
    PlannedTrials trials = trials_where(&planner, NULL);
    if (!run_controls(launcher, trials, error) ||
        !run_attempts(launcher, trials, snapshot, error) ||
        !follow_up_far_answers(launcher, &planner, snapshot, error))
        return false;
    record_launch(&launcher->launched, snapshot);
    answer_all(&planner, snapshot);
    return true;
}

static bool measure_target(const Request *request, Snapshot *snapshot, Error *error) {
    Stage stage;
    Launcher launcher = {request, &stage};
    const Target *target = request->target;
    if (!target_prepare(target, &request->target_options, &launcher.program, error))
        return false;
    if (target->is_linux_guest && !request->worker && !str_eq(os_name(), "linux"))
        return FAIL(error, "measure.needs_linux_worker", "target", target->name);
    if (!stage_open(request->stage, &stage, error))
        return false;
    if (stage.home.kind == HOME_FAKE && stage.home.real_path &&
        !path_within(stage.home.path, stage.home.real_path))
        output_warning(MSG("stage.outside_home"));
    snapshot->target = target->name;
    snapshot->settings_fingerprint = settings_fingerprint(request->target_options.settings);
    bool is_measured = measure_on_stage(&launcher, snapshot, error);
    Strings left = stage_close(&stage);
    output_progress(NULL);
    EACH (line, left)
        output_warning(*line);
    return is_measured;
}

bool measure(const Request *request, Snapshot *snapshot, Error *error) {
    *snapshot = (Snapshot){
        .created = os_utc_now(),
        .agent_version = "unknown",
        .engine_version = "unknown",
        .os = os_name(),
        .arch = os_arch(),
        .settings_fingerprint = "none",
        .policy_hash = request->policy ? policy_hash(request->policy) : NULL,
        .tool_version = program_version,
        .kernel = os_kernel_release(),
        .os_release = os_release(),
    };
    os_catch_interrupts();
    bool is_measured = request->target ? measure_target(request, snapshot, error)
                                       : measure_self(request, snapshot, error);
    os_release_interrupts();
    return is_measured;
}
