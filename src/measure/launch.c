#include "measure/launch.h"

#include "base/path.h"
#include "base/redact.h"
#include "base/text.h"
#include "decoy/leftovers.h"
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
    plan->workdir = stage->workdir;
    plan->home = stage->home.path;
    plan->home_marker = stage->home.marker;
}

static Strings runner_environment(const Stage *stage) {
    Strings env = os_environment();
    EACH (variable, stage->variables) {
        const char *name = str_copy_n(*variable, strcspn(*variable, "="));
        env_set(&env, name, env_get(stage->variables, name));
    }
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
    const char *program = NULL, *plan_path = path_join(stage->journal.folder, stage_name(stage));
    OsChild child = {0};
    int result = os_own_path(&program);
    if (result == 0)
        result = write_new(plan_path, 0, plan_encode(&plan));
    OsSpawn spawn = {STRINGS(program, "worker", plan_path), runner_environment(stage),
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
    int result = from ? 0 : os_own_path(&from);
    if (result == 0)
        result = os_open(from, OS_READ, &source);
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
        result = copy_worker(launcher->request->worker, path_join(folder, worker));
    if (result == 0)
        result = write_new(path_join(folder, "plan"), OS_EXECUTABLE, plan_encode(plan));
    launch->command =
        STRINGS(str_format("./%s/%s", name, worker), "worker", path_join(name, "plan"));
    launch->folders.beside_worker = private_folder_at(folder);
    launch->result_file = path_join(folder, "result");
    return result;
}

static int put_in_arguments(const Plan *plan, Launch *launch) {
    const char *program = NULL;
    int result = os_own_path(&program);
    launch->command = STRINGS(program, "worker", plan_encode_as_word(plan));
    return result;
}

static Launch launch_for(const Launcher *launcher, const Plan *plan) {
    Stage *stage = launcher->stage;
    const char *scratch = path_join(stage->journal.folder, stage_name(stage));
    return (Launch){
        .folders = {private_folder_at(stage->journal.folder), private_folder_at(scratch),
                    stage->home.kind == HOME_FAKE ? private_folder_at(stage->home.path) : NULL,
                    stage->workdir_is_scratch ? private_folder_at(stage->workdir) : NULL},
        .options = launcher->request->target_options,
        .program = launcher->program,
        .workdir = stage->workdir,
        .home = stage->home.path,
        .real_home = str_or(stage->home.real_path, stage->home.path),
        .scratch = scratch,
        .marker = result_marker(plan->nonce),
        .env = runner_environment(stage),
        .decoy_env = stage->variables,
        .inherited = stage->descriptors,
        .timeout_ms = launcher->request->total_timeout_ms,
    };
}

// *may_be_hidden is set when the worker didn't start, and nothing worse happened.
static bool launch_once(Launcher *launcher, Plan plan, Results *results, bool *may_be_hidden,
                        Error *error) {
    static const char *const problems[] = {[RESULT_MISSING] = "result.missing",
                                           [RESULT_CUT] = "result.cut",
                                           [RESULT_FORGED] = "result.forged"};
    const Target *target = launcher->request->target;
    address_plan(launcher->stage, &plan);
    aliases_mark_locations(&plan, launcher->stage->home.real_path,
                           journal_path(&launcher->stage->journal));
    Launch launch = launch_for(launcher, &plan);
    int result = os_make_folder(launch.scratch, true);
    if (result == 0)
        result = launcher->workdir_is_hidden ? put_in_arguments(&plan, &launch)
                                             : put_in_workdir(launcher, &plan, &launch);
    *may_be_hidden = result < 0;
    if (result < 0)
        return FAIL(error, "measure.no_worker", "folder", launch.workdir, "cause",
                    os_error_text(result));
    launcher->launched = (LaunchResult){0};
    Leftovers leftovers = {0};
    if (target->kind == TARGET_AGENT)
        leftovers = leftovers_expect(&launcher->stage->journal, launch.workdir, launch.home);
    bool has_run = target->launch(&launch, &launcher->launched, error);
    leftovers_remove(&leftovers);
    if (!has_run)
        return false;
    ResultState state = result_decode(str_or(launcher->launched.output, ""), plan.nonce,
                                      plan.attempts.count, results);
    *may_be_hidden =
        state == RESULT_MISSING && str_contains(launcher->launched.last_words, "/worker");
    return state == RESULT_WHOLE ||
           target_explain_failure(target, &launcher->launched, MSG(problems[state]), error);
}

bool launch_inside(Launcher *launcher, Plan plan, Results *results, Error *error) {
    bool may_be_hidden = false;
    if (launch_once(launcher, plan, results, &may_be_hidden, error))
        return true;
    if (!may_be_hidden || launcher->workdir_is_hidden ||
        launcher->request->target->kind != TARGET_WRAP || os_interrupted())
        return false;
    // If this way fails too, the first failure is the one to tell.
    launcher->workdir_is_hidden = true;
    return launch_once(launcher, plan, results, &may_be_hidden, &(Error){0});
}
