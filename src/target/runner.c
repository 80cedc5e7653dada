#include "target/runner.h"

#include "base/redact.h"
#include "io/output.h"
#include "target/failure.h"
#include "target/version.h"

enum { OUTPUT_LIMIT_MIB = 4, GRACE_MS = 1000 };

// A NUL in the middle would hide all that follows it.
static const char *as_text(Buf *bytes) {
    for (size_t i = 0; i < bytes->length; i++)
        if (!bytes->bytes[i])
            bytes->bytes[i] = ' ';
    return buf_text(bytes);
}

static void note_words(Runner *runner, OsChild *child, LaunchResult *launched) {
    const char *complaints = runner->complaints = as_text(&child->err);
    launched->output = as_text(&child->out);
    launched->last_words =
        str_or(failure_last_words(complaints), failure_last_words(launched->output));
    launched->cure =
        str_or(failure_cure(complaints, child->exit_code), failure_cure(launched->last_words, 0));
    if (runner->warning_signs)
        launched->warning = failure_line_with(complaints, runner->warning_signs);
}

// Nothing is shown for a runner that is quick.
static void show_progress(const Target *target, int64_t seconds, int64_t *shown) {
    if (seconds > *shown)
        output_progress(
            MSG("target.progress", "target", target->name, "seconds", str_number(seconds)));
    *shown = seconds;
}

// What went wrong, with no text if nothing did.
static Error watch(const Target *target, const Runner *runner, OsChild *child, int timeout_ms) {
    int64_t start = os_clock_ms(), deadline = start + timeout_ms, shown = 0;
    for (;;) {
        show_progress(target, (os_clock_ms() - start + 500) / 1000, &shown);
        if (!runner->attend)
            os_pump(&child, 1, OS_NO_FD, os_time_left(deadline));
        else if (!runner->attend(runner->context, child, os_time_left(deadline)))
            return (Error){0};
        if (os_interrupted())
            return PHRASE("target.interrupted");
        if (child->out.length + child->err.length > OUTPUT_LIMIT_MIB << 20)
            return PHRASE("target.floods", "limit", str_number(OUTPUT_LIMIT_MIB));
        if (child->has_ended)
            return (Error){0};
        if (os_time_left(deadline) == 0)
            return PHRASE("target.hangs", "seconds", str_format("%g", timeout_ms / 1000.0));
    }
}

static Error ending_of(const OsChild *child) {
    if (!child->has_ended)
        return (Error){0};
    return child->signal ? PHRASE("target.signal", "number", str_number(child->signal))
                         : PHRASE("target.exit_status", "number", str_number(child->exit_code));
}

bool runner_run(const Target *target, const Launch *launch, Runner *runner, LaunchResult *launched,
                Error *error) {
    OsSpawn spawn = {.argv = runner->argv,
                     .env = runner->env.count ? runner->env : launch->env,
                     .folder = str_or(runner->folder, launch->workdir),
                     .inherited = launch->inherited,
                     .hold_input = runner->holds_input,
                     // A container engine's helpers are shared with the user's other containers.
                     .has_keeper = !target->is_linux_guest};
    OsChild child, engine, agent;
    int result = os_spawn(&spawn, &child);
    if (result < 0) {
        launched->cure = MSG("cure.runner");
        return failure_explain(target, launched,
                               PHRASE("target.cannot_start", "program",
                                      redact_text(spawn.argv.items[0]), "cause",
                                      os_error_text(result)),
                               error);
    }
    version_ask(runner->engine, spawn.env, &engine);
    version_ask(runner->agent, spawn.env, &agent);
    Error problem = watch(target, runner, &child, launch->timeout_ms);
    launched->ending = ending_of(&child);
    os_end(&child, GRACE_MS);
    if (problem.text) {
        os_end(&engine, 0);
        os_end(&agent, 0);
    }
    launched->engine_version = str_or(version_answer(&engine), launched->engine_version);
    launched->agent_version = str_or(version_answer(&agent), launched->agent_version);
    note_words(runner, &child, launched);
    return !problem.text || failure_explain(target, launched, problem, error);
}

bool runner_run_command(const Target *target, const Launch *launch, Strings argv,
                        LaunchResult *launched, Error *error) {
    Runner runner = {.argv = argv, .engine = launch->program};
    strings_extend(&runner.argv, launch->command);
    return runner_run(target, launch, &runner, launched, error);
}

const char *runner_named_file(const char *name) {
    const char *path;
    return name && !os_is_folder(name) && os_real_path(name, &path) == 0 ? path : name;
}

const PrivateFolder *runner_own_home(const Launch *launch) {
    return launch->folders.fake_home ? launch->folders.fake_home : launch->folders.scratch;
}

bool runner_mode_is(const Launch *launch, const char *mode) {
    return str_eq(str_or(launch->options.sandbox, "default"), mode);
}
