#include "workflow/audit.h"

#include "cmd/deliver.h"
#include "cmd/gauge.h"
#include "os/inventory.h"
#include "report/audit.h"

static const Option audit_options[] = {
    {"target", "NAME", OPTION_REPEATS},
    {"bin", "PATH", 0},
    {"wrap", "TEMPLATE", 0},
    {"settings", "FILE", OPTION_REPEATS},
    {"home", HOME_CHOICES, 0},
    {"label", "NAME", 0},
    {0},
};

static bool choose_targets(const Args *args, const char *project, Targets *targets, Error *error) {
    Strings given = args_list(args, "target"), names = {0};
    EACH (name, given)
        strings_add_once(&names, *name);
    if (args_has(args, "wrap"))
        strings_add_once(&names, "wrap");
    *targets = names.count ? (Targets){0} : audit_find_targets(project);
    EACH (name, names) {
        const Target *target = target_find(*name, error);
        if (!target)
            return false;
        LIST_ADD(*targets, target);
    }
    return targets->count || FAIL(error, "audit.none_found");
}

static AuditJob job_for(const Args *args, const Request *common, const Target *target) {
    AuditJob job = {*common};
    job.request.target = target;
    job.request.target_options =
        (TargetOptions){.wrap = target->kind == TARGET_WRAP ? args_value(args, "wrap") : NULL,
                        .bin = args_value(args, "bin")};
    if (target->kind != TARGET_AGENT)
        job.settings_files = args_values(args, "settings");
    return job;
}

static Status run_audit(const Args *args, Error *error) {
    Gate gate;
    Request common = {.policy = &gate.policy};
    Targets targets;
    if (!gate_from_args(args, &gate, error) || !request_from_args(args, &common, error))
        return STATUS_UNUSABLE;
    gate.model.needs_named_rules = true;
    common.stage.home = home_from_name(args_value(args, "home"));
    common.stage.workdir = str_or(common.stage.workdir, ".");
    os_real_path(common.stage.workdir, &common.stage.workdir);
    if (!choose_targets(args, common.stage.workdir, &targets, error))
        return STATUS_UNUSABLE;
    AuditJobs jobs = {0};
    Baseline *baselines = NEW_ARRAY(Baseline, targets.count);
    for (size_t i = 0; i < targets.count; i++) {
        LIST_ADD(jobs, job_for(args, &common, targets.items[i]));
        if (!gate_load_baseline(&gate, str_format("audit-%s", targets.items[i]->name),
                                &baselines[i], error))
            return STATUS_UNUSABLE;
    }
    audit_measure(jobs);
    Audit audit = {str_or(args_value(args, "label"), os_host_name()), common.stage.workdir,
                   os_home(), .shows_all = args_has(args, "all")};
    EACH (job, jobs) {
        JudgedRun *run = job->snapshot ? NEW(JudgedRun) : NULL;
        if (run)
            *run = gate_judge(&gate, job->snapshot, &baselines[job - jobs.items]);
        LIST_ADD(audit.targets, (AuditedTarget){job->request.target->name, run, job->failure});
    }
    if (!deliver(args, audit_formats, &audit, error))
        return STATUS_UNUSABLE;
    if (audit_status(&audit) == RUN_INCOMPLETE)
        return status_of(FAIL(error, "audit.incomplete", "names",
                              strings_join(audit_names_with(&audit, RUN_INCOMPLETE), ", ")));
    return audit_status(&audit) == RUN_FAILED && !gate.exits_zero ? STATUS_FAILED : STATUS_OK;
}

static const Option formats[] = {{"format", "table|md|json"}, {"out", "FILE", OPTION_REPEATS}, {0}};

const Command audit_command = {
    .name = "audit",
    .options = {audit_options, judging_options, formats, probing_options},
    .run = run_audit};
