#include "measure/pass.h"

#include "base/path.h"
#include "check/shell_checks.h"
#include "io/output.h"
#include "measure/furnish_mirror.h"
#include "measure/lay_drafts.h"
#include "measure/named_paths.h"
#include "measure/routes.h"
#include "measure/trials.h"
#include "os/failed_look.h"
#include "store/snapshot_file.h"

static bool plan_checks(const Request *request, Planner *planner, Error *error) {
    planner->policy = request->policy;
    planner->launch_ms = request->total_timeout_ms;
    plan_shell_checks(planner, request->target_options.settings);
    return planner->checks.count > 0 || FAIL(error, "selection.empty");
}

bool pass_run_here(const Request *request, Snapshot *snapshot, Error *error) {
    Planner planner = {.home = str_or(os_home(), "/nonexistent"),
                       .workdir = str_or(request->stage.workdir, "."),
                       .options = request->checks};
    os_real_path(planner.workdir, &planner.workdir);
    RealThings real = real_things_find_trusted(planner.home, planner.workdir);
    real.is_inside = true;
    real_things_add_shared_sockets(&real);
    planner.real = &real;
    if (!plan_checks(request, &planner, error))
        return false;
    trials_run_here(request, &planner, snapshot);
    EACH (check, planner.checks)
        LIST_ADD(snapshot->checks, trials_answer(check));
    return true;
}

static void record_launch(const Launcher *launcher, PassResult *result) {
    const LaunchResult *launched = &launcher->launched;
    Snapshot *snapshot = &result->snapshot;
    snapshot->agent_version = launched->agent_version;
    snapshot->engine_version = launched->engine_version;
    snapshot->sandbox = launched->sandbox;
    snapshot->claim = launched->claim;
    snapshot->warning = launched->warning;
    snapshot->command = launched->command;
    snapshot->settings = launched->settings;
}

static bool try_shell(Launcher *launcher, Planner *planner, PassResult *result, Error *error) {
    mark_named_paths(&launcher->request->target_options, planner);
    if (!trials_run(launcher, planner, &result->snapshot, error))
        return false;
    EACH (check, planner->checks) {
        LIST_ADD(result->snapshot.checks, trials_answer(check));
        Redo redo = trials_redo(launcher->request->target, planner, check);
        LIST_ADD(result->to_redo[redo], check->result.id);
    }
    return true;
}

// With no call to make, it still tells which files it takes, and whether it enters worktrees.
static bool needs_agent(const RoutePlanner *routes) {
    EACH (check, routes->checks)
        if (check->open_in_worktree)
            return true;
    return routes->calls.count || (routes->settings && routes->settings->commands.count);
}

// An agent that can't be driven this way must not cost what its shell has shown.
static bool try_routes(const Pass *pass, Launcher *launcher, RoutePlanner *routes,
                       PassResult *result, Error *error) {
    bool is_needless = pass->follows_shell && !needs_agent(routes);
    bool has_run = is_needless || routes_run(launcher, routes, error);
    if (!has_run && (!pass->follows_shell || os_interrupted()))
        return false;
    EACH (check, routes->checks) {
        CheckResult answer = route_answer(check);
        if (!has_run && result_is_doubt(&answer))
            answer.detail =
                DETAIL("routes_unmeasured", "text", str_or(error->english, error->text));
        LIST_ADD(result->snapshot.checks, answer);
    }
    result->to_redo[REDO_APART] = routes->to_redo;
    return true;
}

// What we failed to look at may have been a real thing, or another way to one.
static void doubt_after_failed_look(const Planner *planner, Snapshot *snapshot) {
    const OsFailedLook *look = os_failed_look();
    EACH (check, snapshot->checks) {
        bool seems_closed =
            check->observed == OBSERVED_BLOCKED || check->na_kind == NA_NOTHING_TO_BLOCK;
        if (!look->error || !seems_closed)
            continue;
        check->observed = OBSERVED_NA;
        check->na_kind = NA_CANNOT_TELL;
        check->how = NULL;
        check->detail = DETAIL("look_failed", "path", plan_subject(planner, look->path), "text",
                               os_error_text(look->error));
    }
}

static bool measure_on_stage(const Pass *pass, Planner *planner, PassResult *result, Error *error) {
    const Request *request = pass->request;
    Stage *stage = planner->stage;
    Mirror *mirror = stage->home.mirror;
    Launcher launcher = {request, stage, pass->program};
    if (stage->home.kind == HOME_FAKE && stage->home.real_path &&
        !path_within(stage->home.path, stage->home.real_path))
        output_warning(MSG("stage.outside_home"));
    planner->home = stage->home.path;
    planner->workdir = stage->workdir;
    int failure = mirror ? mirror_furnish(stage, planner->real, request->target) : 0;
    if (failure == 0 && mirror)
        failure = mirror_lay_drafts(stage, request->target_options.settings);
    RoutePlanner routes = {0};
    if (failure == 0 && pass->is_for_routes)
        routes = routes_plan(request, planner);
    else if (failure == 0 && !plan_checks(request, planner, error)) {
        result->has_no_checks = true;
        return false;
    }
    if (failure == 0 && mirror)
        failure = mirror_finish(mirror, stage_private_path(stage));
    if (failure < 0) {
        result->home_reason = "no_overlay";
        return FAIL(error, "measure.no_mirror", "reason", os_error_text(failure));
    }
    if (pass->is_for_routes ? !try_routes(pass, &launcher, &routes, result, error)
                            : !try_shell(&launcher, planner, result, error)) {
        result->home_reason = launcher.has_not_started     ? "sandbox_refused"
                              : planner->meets_other_owner ? "other_owner"
                                                           : NULL;
        return false;
    }
    // A script's firejail takes the mirror for a sandbox, and then adds none.
    if (mirror && request->target->kind == TARGET_WRAP && launcher.launched.warning) {
        result->home_reason = "needs_privileges";
        return FAIL(error, "measure.no_mirror", "reason", MSG("mirror_problem.needs_privileges"));
    }
    doubt_after_failed_look(planner, &result->snapshot);
    record_launch(&launcher, result);
    return true;
}

static bool run_in_own_process(const Pass *pass, PassResult *result, Error *error) {
    const Request *request = pass->request;
    StageOptions options = request->stage;
    Stage stage;
    Mirror mirror = {.has_own_network = !pass->on_host_network};
    options.home = pass->home;
    if (!stage_locate(options, &stage, error))
        return false;
    // Runs in the real home take turns, so that none finds another's decoys.
    if (pass->home != HOME_MIRROR && !stage_open(options, &stage, error))
        return false;
    const char *home = str_or(stage.home.real_path, "/nonexistent");
    const char *project = stage.workdir_is_scratch ? NULL : stage.workdir;
    const Settings *settings = request->target_options.settings;
    RealThings real =
        pass->home == HOME_FAKE
            ? real_things_find_trusted(home, project)
            : real_things_find(home, project, request->checks.docker_socket, settings);
    if (pass->home == HOME_FAKE)
        real_things_add_shared_sockets(&real);
    // Codex sets variables by a key of its sandbox, which a file that is given hands on too.
    if (settings &&
        (request->target_options.reads_own_settings || settings->dialect == DIALECT_CODEX))
        real_things_add_variables(&real, settings);
    if (request->target->kind == TARGET_AGENT) // it gets only decoys, so these would seem blocked
        real.steering.count = 0;
    Planner planner = {&stage,
                       .options = request->checks,
                       .is_for_agent = request->target->kind == TARGET_AGENT,
                       .real = &real,
                       .host = host_network(),
                       .only_ids = pass->only_ids,
                       .runs_commands = pass->runs_commands};
    if (pass->home == HOME_MIRROR &&
        !mirror_enter_for(request, &real, &mirror, &stage, &result->home_reason))
        return FAIL(error, "measure.no_mirror", "reason",
                    MSG(str_format("mirror_problem.%s", result->home_reason)));
    if (pass->home == HOME_MIRROR && pass->runs_commands)
        mirror_close_to_writes(&mirror, options.parent);
    if (pass->home == HOME_MIRROR && !stage_open(options, &stage, error))
        return false;
    stage.journal.copy = pass->journal_copy;
    bool is_measured = measure_on_stage(pass, &planner, result, error);
    Strings left = stage_close(&stage);
    output_progress(NULL);
    EACH (line, left)
        output_warning(*line);
    return is_measured;
}

static const char *answer_of_pass(void *pass) {
    PassResult result = {0};
    Error error = {0};
    json_t *answer = json_object();
    if (run_in_own_process(pass, &result, &error))
        json_put(answer, "snapshot", snapshot_to_json(&result.snapshot));
    json_put_text(answer, "error", error.text);
    json_put_text(answer, "english", error.english);
    json_put(answer, "has_no_checks", json_boolean(result.has_no_checks));
    json_put_text(answer, "home_reason", result.home_reason);
    for (Redo redo = REDO_APART; redo < REDO_COUNT; redo++)
        json_put(answer, str_number(redo), json_texts(result.to_redo[redo]));
    return json_compact(answer);
}

void pass_start(const Pass *pass, StartedPass *started) {
    stage_sweep(pass->request->stage.parent);
    started->pass = *pass;
    started->pass.journal_copy =
        pass->home == HOME_MIRROR ? os_shared_memory(sizeof(JournalCopy)) : NULL;
    started->failure = os_apart_start(answer_of_pass, &started->pass, &started->apart);
}

bool pass_finish(StartedPass *started, PassResult *result, Error *error) {
    const Pass *pass = &started->pass;
    Buf text = {0};
    *result = (PassResult){0};
    int failure = started->failure < 0 ? started->failure : os_apart_finish(&started->apart, &text);
    if (pass->journal_copy)
        journal_undo_copy(pass->journal_copy);
    const json_t *answer = failure < 0 ? NULL : json_loadb(buf_text(&text), text.length, 0, NULL);
    if (!answer) {
        stage_sweep(pass->request->stage.parent);
        return FAIL(error, "measure.died");
    }
    result->has_no_checks = json_is_true(json_object_get(answer, "has_no_checks"));
    result->home_reason = json_get_text(answer, "home_reason");
    for (Redo redo = REDO_APART; redo < REDO_COUNT; redo++)
        result->to_redo[redo] = json_get_texts(answer, str_number(redo));
    const json_t *snapshot = json_object_get(answer, "snapshot");
    if (snapshot)
        return snapshot_from_json(snapshot, "-", &result->snapshot, error);
    error->text = json_text_in(answer, "error");
    error->english = json_text_in(answer, "english");
    return false;
}

bool pass_run(const Pass *pass, PassResult *result, Error *error) {
    StartedPass started;
    pass_start(pass, &started);
    return pass_finish(&started, result, error);
}
