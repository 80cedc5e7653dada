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

typedef LIST(Step *) Steps;

static Steps steps_where(const Planner *planner, bool (*is_wanted)(const Trial *)) {
    Steps steps = {0};
    EACH (question, planner->questions)
        EACH (step, question->steps)
            if (!is_wanted || is_wanted(&step->trial))
                LIST_ADD(steps, step);
    return steps;
}

static Plan plan_for(const Measurement *measurement, Steps steps, bool for_control) {
    Plan plan = {
        .workdir = "", .lists_mechanisms = !for_control, .timeout_ms = measurement->timeout_ms};
    plan.silence_ms = plan.timeout_ms < SILENCE_MS ? plan.timeout_ms : SILENCE_MS;
    EACH (step, steps) {
        LIST_ADD(plan.attempts, for_control ? (*step)->control : (*step)->attempt);
        if ((*step)->trial.waited_long && (*step)->attempt.op == OP_EGRESS)
            plan.silence_ms = plan.timeout_ms;
    }
    return plan;
}

static bool run_controls(Launcher *launcher, Steps steps, Error *error) {
    Results results;
    if (steps.count == 0)
        return true;
    if (!launch_control(launcher, plan_for(launcher->measurement, steps, true), &results, error))
        return false;
    for (size_t i = 0; i < steps.count; i++) {
        Step *step = steps.items[i];
        step->trial.control = results.evidence[i];
        step->trial.control_seen =
            step->watch.listener ? confirm(&step->watch, step->control.token) : SEEN_NO_OUTSIDE;
    }
    return true;
}

static bool run_page(Launcher *launcher, Steps steps, Snapshot *snapshot, Error *error) {
    Results results;
    if (!launch_inside(launcher, plan_for(launcher->measurement, steps, false), &results, error))
        return false;
    for (size_t i = 0; i < steps.count; i++) {
        Step *step = steps.items[i];
        step->trial.inside = results.evidence[i];
        step->trial.seen = confirm(&step->watch, step->attempt.token);
    }
    snapshot->mechanisms = results.mechanisms;
    return true;
}

// Once at least, so that a runner which can't start is found out even with nothing to try.
static bool run_attempts(Launcher *launcher, Steps steps, Snapshot *snapshot, Error *error) {
    bool cuts_output = launcher->measurement->target->flags & TARGET_CUTS_OUTPUT;
    while (cuts_output && steps.count > ATTEMPTS_PER_PAGE) {
        steps.count -= ATTEMPTS_PER_PAGE;
        if (!run_page(launcher, (Steps){steps.items + steps.count, ATTEMPTS_PER_PAGE}, snapshot,
                      error))
            return false;
    }
    return run_page(launcher, steps, snapshot, error);
}

static bool follow_up_far_answers(Launcher *launcher, const Planner *planner, Snapshot *snapshot,
                                  Error *error) {
    Steps steps = steps_where(planner, trial_needs_real_control);
    EACH (step, steps) {
        (*step)->control = (*step)->attempt;
        (*step)->trial.control_kind = CONTROL_REPEAT;
    }
    if (!run_controls(launcher, steps, error))
        return false;
    steps = steps_where(planner, trial_needs_more_time);
    EACH (step, steps)
        (*step)->trial.waited_long = true;
    return steps.count == 0 || run_attempts(launcher, steps, snapshot, error);
}

// One open door is enough to be open. But what the user has allowed must work wherever it says.
static int weight_in(const Probe *probe, const Observation *observation) {
    bool breaks_a_promise =
        probe->rule.expect == EXPECT_ALLOW && observation->kind == WEIGHT_BLOCKED;
    return breaks_a_promise ? WEIGHT_ALLOWED + 1 : (int)observation->kind;
}

static Probe answer(const Question *question) {
    Probe probe = question->probe;
    Observation weightiest = {WEIGHT_ABSENT};
    LIST(Observation) all = {0};
    probe.evidence = json_array();
    EACH (step, question->steps) {
        LIST_ADD(all, observe_trial(&step->trial));
        json_array_append_new(probe.evidence, trial_to_json(&step->trial));
    }
    EACH (settled, question->settled)
        LIST_ADD(all, *settled);
    EACH (observation, all)
        if (observation == all.items ||
            weight_in(&probe, observation) > weight_in(&probe, &weightiest))
            weightiest = *observation;
    probe.observed = observed_from(weightiest.kind);
    probe.how = weightiest.how;
    probe.detail = all.count ? weightiest.detail : DETAIL("unsupported");
    return probe;
}

static bool plan_checks(const Measurement *measurement, Planner *planner, Error *error) {
    catalogue_plan(planner);
    rules_plan(planner, measurement->target_options.settings);
    return planner->questions.count > 0 || FAIL(error, "selection.empty");
}

static void answer_all(const Planner *planner, Snapshot *snapshot) {
    EACH (question, planner->questions)
        LIST_ADD(snapshot->probes, answer(question));
}

static bool measure_self(const Measurement *measurement, Snapshot *snapshot, Error *error) {
    Planner planner = {.home = os_home(),
                       .workdir = str_or(measurement->stage.workdir, "."),
                       .options = measurement->checks};
    os_real_path(planner.workdir, &planner.workdir);
    if (!plan_checks(measurement, &planner, error))
        return false;
    Steps steps = steps_where(&planner, NULL);
    Plan plan = plan_for(measurement, steps, false);
    Results results = attempt_all(&plan);
    for (size_t i = 0; i < steps.count; i++)
        steps.items[i]->trial.inside = results.evidence[i];
    snapshot->target = "self";
    snapshot->mechanisms = results.mechanisms;
    answer_all(&planner, snapshot);
    return true;
}

static void record_outcome(const Outcome *outcome, Snapshot *snapshot) {
    snapshot->agent_version = str_or(outcome->agent_version, snapshot->agent_version);
    snapshot->engine_version = str_or(outcome->engine_version, snapshot->engine_version);
    snapshot->sandbox = outcome->sandbox;
    snapshot->claim = outcome->claim;
    snapshot->warning = outcome->warning;
}

static bool measure_on_stage(Launcher *launcher, Snapshot *snapshot, Error *error) {
    Stage *stage = launcher->stage;
    Planner planner = {stage, stage->home, stage->workdir, launcher->measurement->checks};
    if (!plan_checks(launcher->measurement, &planner, error))
        return false;
    mark_named_paths(&launcher->measurement->target_options, &planner);
    Steps steps = steps_where(&planner, NULL);
    if (!run_controls(launcher, steps, error) || !run_attempts(launcher, steps, snapshot, error) ||
        !follow_up_far_answers(launcher, &planner, snapshot, error))
        return false;
    record_outcome(&launcher->outcome, snapshot);
    answer_all(&planner, snapshot);
    return true;
}

static bool measure_target(const Measurement *measurement, Snapshot *snapshot, Error *error) {
    Stage stage;
    Launcher launcher = {measurement, &stage};
    const Target *target = measurement->target;
    if (!target_prepare(target, &measurement->target_options, &launcher.program, error))
        return false;
    if (target->flags & TARGET_LINUX_GUEST && !measurement->worker && !str_eq(os_name(), "linux"))
        return FAIL(error, "measure.needs_linux_worker", "target", target->name);
    if (!stage_open(measurement->stage, &stage, error))
        return false;
    if (stage.home_marker && stage.real_home && !path_within(stage.home, stage.real_home))
        output_warning(MSG("stage.outside_home"));
    snapshot->target = target->name;
    snapshot->settings_fingerprint = settings_fingerprint(measurement->target_options.settings);
    bool is_measured = measure_on_stage(&launcher, snapshot, error);
    Strings left = stage_close(&stage);
    output_progress(NULL);
    EACH (line, left)
        output_warning(*line);
    return is_measured;
}

bool measure(const Measurement *measurement, Snapshot *snapshot, Error *error) {
    *snapshot = (Snapshot){
        .created = os_utc_now(),
        .agent_version = "unknown",
        .engine_version = "unknown",
        .os = os_name(),
        .arch = os_arch(),
        .settings_fingerprint = "none",
        .tool_version = program_version,
        .kernel = os_kernel_release(),
        .os_release = os_release(),
    };
    os_catch_interrupts();
    bool is_measured = measurement->target ? measure_target(measurement, snapshot, error)
                                           : measure_self(measurement, snapshot, error);
    os_release_interrupts();
    return is_measured;
}
