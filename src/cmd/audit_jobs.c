#include "cmd/audit_jobs.h"

#include "cmd/request_options.h"

bool audit_request_from_args(const Args *args, Request *common, Error *error) {
    if (!request_from_args(args, common, error))
        return false;
    const char *folder = str_or(common->stage.workdir, ".");
    common->checks.tries_work = true;
    common->stage.home = home_from_name(args_value(args, "home"));
    return (os_real_path(folder, &common->stage.workdir) == 0 &&
            os_is_folder(common->stage.workdir)) ||
           FAIL(error, "audit.no_folder", "path", folder);
}

bool audit_names_targets(const Args *args) {
    return args_has(args, "target") || args_has(args, "wrap");
}

Strangers audit_strangers(const Args *args) {
    return audit_names_targets(args) ? (Strangers){0} : installed_strangers();
}

static bool add_once(Targets *targets, const char *name, Error *error) {
    EACH (target, *targets)
        if (str_eq((*target)->name, name))
            return true;
    if (str_eq(name, "replay"))
        return FAIL(error, "audit.no_replay");
    const Target *target = target_find(name, error);
    if (target)
        LIST_ADD(*targets, target);
    return target != NULL;
}

static bool choose_targets(const Args *args, const char *project, Targets *targets, Error *error) {
    if (!audit_names_targets(args)) {
        *targets = installed_targets(project);
        return !args_has(args, "settings") || add_once(targets, "srt", error);
    }
    Strings names = args_has(args, "target") ? args_list(args, "target") : STRINGS("wrap");
    EACH (name, names)
        if (!add_once(targets, *name, error))
            return false;
    return names.count || FAIL(error, "args.needs_value", "option", "target", "value", "NAME");
}

static bool takes_settings(const Target *target) {
    return target->kind != TARGET_AGENT && target->takes & TAKES_SETTINGS;
}

// An option that did nothing would let the user believe that it was measured.
static bool options_fit(const Args *args, Targets targets, Error *error) {
    bool has_wrap = false, uses_settings = false;
    EACH (target, targets) {
        has_wrap |= (*target)->kind == TARGET_WRAP;
        uses_settings |= takes_settings(*target);
        if ((*target)->kind == TARGET_AGENT && str_eq(args_value(args, "home"), "fake"))
            return FAIL(error, "audit.fake_home", "target", (*target)->name);
    }
    static const char *const for_one[] = {"bin", "agent-version"};
    EACH_ROW (option, for_one)
        if (args_has(args, *option) && (targets.count != 1 || !audit_names_targets(args)))
            return FAIL(error, "audit.needs_one_target", "option", *option);
    if (args_has(args, "wrap") && !has_wrap)
        return FAIL(error, "audit.unused_wrap");
    return uses_settings || !args_has(args, "settings") || FAIL(error, "audit.unused_settings");
}

static AuditJob job_for(const Args *args, const Request *common, const Target *target) {
    AuditJob job = {*common, takes_settings(target) ? args_values(args, "settings") : (Strings){0}};
    job.request.target = target;
    job.request.target_options =
        (TargetOptions){.wrap = target->kind == TARGET_WRAP ? args_value(args, "wrap") : NULL,
                        .bin = args_value(args, "bin")};
    if (can_audit(target, &job.failure) && !audit_names_targets(args))
        is_safe_to_start(target, common->stage.workdir, &job.failure);
    return job;
}

bool audit_jobs_from_args(const Args *args, const Request *common, AuditJobs *jobs, Error *error) {
    Targets targets = {0};
    if (!choose_targets(args, common->stage.workdir, &targets, error) ||
        !options_fit(args, targets, error))
        return false;
    EACH (target, targets)
        LIST_ADD(*jobs, job_for(args, common, *target));
    return true;
}
