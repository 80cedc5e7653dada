#include "cmd/deliver.h"
#include "cmd/gauge.h"
#include "io/output.h"
#include "settings/settings.h"
#include "store/audit_file.h"

enum { DETACHED_TIMEOUT_MS = 600000 };

static const Option run_options[] = {
    {"target", "NAME", 0},
    {"wrap", "TEMPLATE", 0},
    {"settings", "FILE", OPTION_REPEATS},
    {"sandbox", "MODE", 0},
    {"bin", "PATH", 0},
    {"srt-bin", "PATH", OPTION_HIDDEN},
    {"image", "NAME", 0},
    {"profile", "NAME", 0},
    {"replay", "FILE", 0},
    {"home", HOME_CHOICES, 0},
    {"stage-dir", "DIR", 0},
    {"worker", "PATH", 0},
    {"python", "PATH", OPTION_HIDDEN},
    {0},
};

static const char *target_named(const Args *args) {
    const char *implied = args_has(args, "replay") ? "replay"
                          : args_has(args, "wrap") ? "wrap"
                                                   : NULL;
    return str_or(args_value(args, "target"), implied);
}

static bool load_settings(const Args *args, Request *request, Error *error) {
    if (!request_load_settings(request, args_values(args, "settings"), error))
        return false;
    const Settings *settings = request->target_options.settings;
    if (settings)
        EACH (warning, settings->warnings)
            output_warning(*warning);
    return true;
}

static bool aim_at(const Args *args, const Target *target, Request *request, Error *error) {
    bool is_detached = target->kind == TARGET_MANUAL;
    request->target = target;
    request->total_timeout_ms = is_detached ? DETACHED_TIMEOUT_MS : 0;
    request->target_options = (TargetOptions){
        .wrap = args_value(args, "wrap"),
        .bin = str_or(args_value(args, "bin"), args_value(args, "srt-bin")),
        .sandbox = args_value(args, "sandbox"),
        .image = args_value(args, "image"),
        .profile = args_value(args, "profile"),
    };
    if (!request_from_args(args, request, error))
        return false;
    request->worker = args_value(args, "worker");
    request->checks.is_detached = is_detached;
    request->stage.parent = args_value(args, "stage-dir");
    request->stage.workdir = str_or(request->stage.workdir, is_detached ? "." : NULL);
    request->stage.home = home_from_name(args_value(args, "home"));
    if (target->uses_account_home && !args_has(args, "home") && !args_has(args, "workdir"))
        output_warning(MSG("run.needs_real_home", "target", target->name));
    return load_settings(args, request, error);
}

static Status replay(const Args *args, const char *target, Error *error) {
    Request request = {0};
    Snapshot saved;
    if (!args_has(args, "replay"))
        return status_of(FAIL(error, "args.needs_option", "option", "--target replay", "needed",
                              "--replay FILE"));
    if (!request_from_args(args, &request, error) ||
        !snapshot_load_target(args_value(args, "replay"), target, &saved, error))
        return STATUS_UNUSABLE;
    return gauge(args, &request, &saved, error);
}

static Status run(const Args *args, Error *error) {
    const char *name = target_named(args);
    if (!name)
        return status_of(FAIL(error, "run.no_target"));
    if (str_eq(name, "replay") || args_has(args, "replay"))
        return replay(args, str_eq(name, "replay") ? NULL : name, error);
    const Target *target = target_find(name, error);
    Request request = {0};
    return target && aim_at(args, target, &request, error) ? gauge(args, &request, NULL, error)
                                                           : STATUS_UNUSABLE;
}

const Command run_command = {
    .name = "run",
    .options = {run_options, judging_options, report_options, probing_options},
    .run = run};
