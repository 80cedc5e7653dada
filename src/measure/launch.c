#include "measure/launch.h"

#include "base/path.h"
#include "base/redact.h"
#include "base/text.h"
#include "decoy/leftovers.h"
#include "worker/mounts.h"
#include "worker/path_aliases.h"
#include "worker/wire.h"

enum {
    NONCE_DIGITS = 16,
    CONTROL_OUTPUT_LIMIT = 16 << 20,
    COPY_STEP = 64 << 10,
    QUOTE_WIDTH = 200
};

static void address_plan(const Stage *stage, Plan *plan) {
    plan->nonce = os_random_hex(NONCE_DIGITS);
    plan->stage_id = stage->journal.id;
    plan->workdir = stage->workdir;
    plan->home = stage->home.path;
    plan->home_marker = stage->home.marker;
    OsFileInfo space;
    plan->outer_pid_space = os_stat("/proc/self/ns/pid", &space) == 0 ? space.inode : 0;
}

// Where the user's own file is, if the mirror has put another in its place; or NULL.
static const char *real_location(const Stage *stage, const Attempt *attempt, const char *resolved) {
    const Mirror *mirror = stage->home.mirror;
    const char *real = mirror && !stage_holds(stage, resolved)
                           ? location_of(&mirror->host_mounts, resolved)
                           : NULL;
    return str_eq(real, attempt->location) ? NULL : real;
}

static void mark_locations(const Stage *stage, Plan *plan) {
    OsMounts mounts = {0};
    os_mounts(&mounts);
    plan->follows_mounts = true;
    plan->host_opaque_mounts = opaque_mounts_summary(&mounts);
    plan->stage_location = location_of(&mounts, journal_path(&stage->journal));
    if (stage->home.kind == HOME_FAKE && stage->home.real_path)
        plan->real_home_location = location_of(&mounts, stage->home.real_path);
    EACH (attempt, plan->attempts) {
        const char *path = attempt_path(attempt), *resolved = path, *existing;
        if (!path)
            continue;
        if (!stage_holds(stage, path) && resolve_existing_part(path, &resolved, &existing) < 0)
            resolved = path;
        attempt->resolved_path = str_eq(resolved, path) ? NULL : resolved;
        attempt->location = location_of(&mounts, resolved);
        attempt->real_location = real_location(stage, attempt, resolved);
        if (attempt->whole_folder)
            attempt->whole_folder = location_of(&mounts, attempt->whole_folder);
        Strings parts = str_fields(str_or(attempt->allowed_parts, ""), "\n");
        EACH (part, parts)
            *part = location_of(&mounts, *part);
        attempt->allowed_parts = parts.count ? strings_join(parts, "\n") : NULL;
    }
}

static Strings runner_environment(const Stage *stage) {
    Strings env = os_environment();
    EACH (variable, stage->variables) {
        const char *name = str_copy_n(*variable, strcspn(*variable, "="));
        env_set(&env, name, env_get(stage->variables, name));
    }
    if (stage->home.kind == HOME_FAKE || !os_env("HOME"))
        env_set(&env, "HOME", stage->home.path);
    env_set(&env, "PWD", stage->workdir);
    return env;
}

static int write_new(const char *path, unsigned flags, const char *text) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_CREATE | OS_NO_LINKS | flags, &fd);
    return result < 0 ? result : os_write(fd, text, strlen(text));
}

bool launch_control(Launcher *launcher, Plan plan, Results *results, Error *error) {
    Stage *stage = launcher->stage;
    address_plan(stage, &plan);
    const char *plan_path = stage_private_path(stage);
    OsChild child = {0};
    int result = write_new(plan_path, 0, plan_encode(&plan));
    OsSpawn spawn = {STRINGS(stage->binary, "worker", plan_path), runner_environment(stage),
                     stage->workdir, stage->descriptors};
    if (result == 0)
        result = os_run(&spawn, launcher->request->total_timeout_ms, CONTROL_OUTPUT_LIMIT, &child);
    if (result == 0 && result_decode(buf_text(&child.out), plan.nonce, plan.attempts.count,
                                     results) == RESULT_WHOLE)
        return true;
    const char *words = text_shorten(redact_text(str_trim(buf_text(&child.err))), QUOTE_WIDTH);
    return FAIL(error, "measure.no_control", "cause",
                result < 0 ? os_error_text(result) : str_or(words, MSG("result.cut")));
}

// A copy and never a link: the sandbox can write to the work folder.
static int copy_worker(const char *from, const char *to) {
    AUTO_CLOSE OsFd source = OS_NO_FD;
    AUTO_CLOSE OsFd copy = OS_NO_FD;
    int result = os_open(from, OS_READ, &source);
    if (result == 0)
        result = os_open(to, OS_CREATE | OS_EXECUTABLE | OS_NO_LINKS, &copy);
    char bytes[COPY_STEP];
    for (ptrdiff_t count; result == 0 && (count = os_read(source, bytes, sizeof bytes)) != 0;)
        result = count < 0 ? (int)count : os_write(copy, bytes, (size_t)count);
    return result;
}

static int put_in_workdir(const Launcher *launcher, Plan *plan, Launch *launch) {
    const char *name = stage_name(launcher->stage), *folder;
    const char *worker =
        launcher->request->worker ? "worker" : str_format("worker%s", os_program_suffix());
    plan->starts_in_workdir = true;
    int result = stage_reserve(launcher->stage, path_join(launch->workdir, name), &folder);
    if (result == 0)
        result = os_make_folder(folder, false);
    if (result == 0)
        result = copy_worker(str_or(launcher->request->worker, launcher->stage->binary),
                             path_join(folder, worker));
    if (result == 0)
        result = write_new(path_join(folder, "plan"), OS_EXECUTABLE, plan_encode(plan));
    launch->command =
        STRINGS(str_format("./%s/%s", name, worker), "worker", path_join(name, "plan"));
    launch->folders.beside_worker = private_folder_at(folder);
    launch->result_file = path_join(folder, "result");
    return result;
}

static Launch launch_for(const Launcher *launcher, const Plan *plan) {
    Stage *stage = launcher->stage;
    const char *scratch = stage_private_path(stage);
    return (Launch){
        .folders = {private_folder_at(stage->journal.folder), private_folder_at(scratch),
                    stage->home.kind == HOME_FAKE ? private_folder_at(stage->home.path) : NULL,
                    stage->workdir_is_scratch ? private_folder_at(stage->workdir) : NULL},
        .options = launcher->request->target_options,
        .program = launcher->program,
        .workdir = stage->workdir,
        .home = stage->home.path,
        .real_home = str_or(stage->home.real_path, stage->home.path),
        .home_is_mirror = stage->home.mirror,
        .marker = result_marker(plan->nonce),
        .env = runner_environment(stage),
        .decoy_env = stage->variables,
        .inherited = stage->descriptors,
        .timeout_ms = launcher->request->total_timeout_ms,
    };
}

bool launch_prepare(Launcher *launcher, Plan *plan, Launch *launch, Error *error) {
    address_plan(launcher->stage, plan);
    mark_locations(launcher->stage, plan);
    *launch = launch_for(launcher, plan);
    int result = os_make_folder(private_path(launch->folders.scratch, "."), true);
    if (launcher->workdir_is_hidden)
        launch->command = STRINGS(launcher->stage->binary, "worker", plan_encode_as_word(plan));
    else if (result == 0)
        result = put_in_workdir(launcher, plan, launch);
    launcher->has_not_started = result < 0;
    launcher->is_cut = false;
    return result == 0 || FAIL(error, "measure.no_worker", "folder", launch->workdir, "cause",
                               os_error_text(result));
}

bool launch_start(Launcher *launcher, const Launch *launch, Error *error) {
    const Target *target = launcher->request->target;
    launcher->launched = (LaunchResult){0};
    Leftovers leftovers = {0};
    if ((target->kind == TARGET_AGENT || target->package) && !launcher->stage->home.mirror) {
        leftovers = leftovers_expect(&launcher->stage->journal, launch->workdir, launch->home);
        leftovers_expect_caches(&leftovers, launch->home,
                                str_fields(str_or(target->caches, ""), " "));
    }
    bool has_run = target->launch(launch, &launcher->launched, error);
    leftovers_remove(&leftovers);
    return has_run;
}

static bool launch_once(Launcher *launcher, Plan plan, Results *results, Error *error) {
    static const char *const problems[] = {[RESULT_MISSING] = "result.missing",
                                           [RESULT_CUT] = "result.cut",
                                           [RESULT_FORGED] = "result.forged"};
    const Target *target = launcher->request->target;
    Launch launch;
    if (!launch_prepare(launcher, &plan, &launch, error) || !launch_start(launcher, &launch, error))
        return false;
    ResultState state = result_decode(str_or(launcher->launched.output, ""), plan.nonce,
                                      plan.attempts.count, results);
    launcher->has_not_started = state == RESULT_MISSING;
    launcher->is_cut = state != RESULT_WHOLE;
    return state == RESULT_WHOLE ||
           target_explain_failure(target, &launcher->launched, MSG(problems[state]), error);
}

// A user's own command may hide the work folder, and with it our copy of the worker.
bool launch_inside(Launcher *launcher, Plan plan, Results *results, Error *error) {
    if (launch_once(launcher, plan, results, error))
        return true;
    if (!launcher->has_not_started || launcher->workdir_is_hidden ||
        launcher->request->target->kind != TARGET_WRAP || os_interrupted())
        return false;
    // If this way fails too, the first failure is the one to tell.
    launcher->workdir_is_hidden = true;
    bool has_run = launch_once(launcher, plan, results, &(Error){0});
    launcher->has_not_started = !has_run;
    return has_run;
}

const char **launch_series(Launcher *launcher, Plan *plans, size_t count) {
    const char **outputs = NEW_ARRAY(const char *, count);
    Script series = {0};
    Launch launch = {0};
    for (size_t i = 0; i < count; i++) {
        Launch next;
        if (!launch_prepare(launcher, &plans[i], &next, &(Error){0}))
            return outputs;
        LIST_ADD(series.turns, script_of_command(next.command).turns.items[0]);
        launch = i ? launch : next;
    }
    launch.series = &series;
    launch_start(launcher, &launch, &(Error){0}); // what came back before a failure still counts
    for (size_t i = 0; i < count; i++)
        outputs[i] = series.turns.items[i].items[0]->result;
    return outputs;
}
