#include "report/audit.h"

#include "base/digest.h"
#include "cmd/audit_jobs.h"
#include "cmd/audit_release.h"
#include "cmd/deliver.h"
#include "cmd/gauge.h"
#include "os/inventory.h"
#include "target/failure.h"
#include "workflow/first_step.h"

enum { MACHINE_ID_DIGITS = 16 };

static const Option audit_options[] = {
    {"target", "NAME", OPTION_REPEATS},
    {"bin", "PATH", 0},
    {"wrap", "TEMPLATE", 0},
    {"settings", "FILE", OPTION_REPEATS},
    {"home", HOME_CHOICES, 0},
    {"agent-release", "RELEASE", 0},
    {"cache", "DIR", 0},
    {0},
};

// `run` starts a target with other settings, so the two must never share a baseline.
static const char *baseline_name(const Target *target) {
    return str_format("audit-%s", target->name);
}

// One that can't be had costs only its own target.
static Baseline *load_baselines(const Gate *gate, AuditJobs jobs) {
    Baseline *baselines = NEW_ARRAY(Baseline, jobs.count);
    EACH (job, jobs)
        if (!job->failure.text && gate->baseline_folder)
            gate_load_baseline(gate, baseline_name(job->request.target),
                               &baselines[job - jobs.items], &job->failure);
    return baselines;
}

static bool has_job(AuditJobs jobs, const Target *target) {
    EACH (job, jobs)
        if (job->request.target == target)
            return true;
    return false;
}

// All the answers in such a baseline are lost, and its failures must not look mended.
static void add_vanished(const Gate *gate, AuditJobs jobs, Audit *audit) {
    Targets all = all_targets();
    if (!audit->has_every_agent || !gate->baseline_folder)
        return;
    EACH (target, all) {
        Baseline baseline;
        if (!(*target)->find_settings || has_job(jobs, *target))
            continue;
        baseline_load(gate->baseline_folder, baseline_name(*target), &baseline, &(Error){0});
        if (baseline.exists)
            LIST_ADD(audit->targets,
                     (AuditedTarget){(*target)->name,
                                     .failure = PHRASE("audit.vanished", "target", (*target)->name,
                                                       "path", baseline.path)});
    }
}

static AuditedTarget judged(const Args *args, const Gate *gate, const AuditJob *job,
                            const Baseline *baseline) {
    const char *name = job->request.target->name;
    Snapshot *snapshot = job->snapshot;
    if (!snapshot)
        return (AuditedTarget){name, .failure = job->failure};
    snapshot->agent_version = str_or(args_value(args, "agent-version"), snapshot->agent_version);
    JudgedRun *run = NEW(JudgedRun);
    *run = gate_judge(gate, snapshot, baseline);
    run->baseline_remark = str_or(job->remark, run->baseline_remark);
    run->problem = str_or(job->problem, run->problem);
    const json_t *own_things = audit_own_things(snapshot, job->request.stage.workdir);
    Patient patient = {*job};
    if (patient_read_settings(&patient, &(Error){0}))
        run->first_step_diff = first_step_diff(patient.settings, run, own_things);
    return (AuditedTarget){name, run, .own_things = own_things,
                           .has_our_profile = audit_uses_our_profile(job)};
}

static Status status_of_audit(const Gate *gate, const Audit *audit, Error *error) {
    const char *missed = strings_join(audit_names_with(audit, RUN_INCOMPLETE), ", ");
    if (!audit->targets.count)
        return status_of(FAIL(error, "audit.nothing"));
    if (audit_status(audit) == RUN_INCOMPLETE)
        return status_of(FAIL(error, "audit.incomplete", "names", missed));
    return audit_status(audit) == RUN_FAILED && !gate->exits_zero ? STATUS_FAILED : STATUS_OK;
}

// Tells apart two machines, or two users, that give one label. The system's own id stays private.
static const char *machine_id(void) {
    const char *digest = digest_sha256(str_format(
        "sandgauge %s %s", str_or(os_machine_id(), os_host_name()), str_or(os_home(), "")));
    return digest + strlen(digest) - MACHINE_ID_DIGITS;
}

static Status run_audit(const Args *args, Error *error) {
    Gate gate;
    Request common = {.policy = &gate.policy};
    AuditJobs jobs = {0};
    if (!gate_from_args(args, &gate, error) || !audit_request_from_args(args, &common, error) ||
        !audit_jobs_from_args(args, &common, &jobs, error) ||
        !release_options_fit(args, jobs, error))
        return STATUS_UNUSABLE;
    gate.model.needs_named_rules = true;
    gate.policy.machine = str_or(args_value(args, "label"), os_host_name());
    Baseline *baselines = load_baselines(&gate, jobs);
    bool is_for_programs =
        str_is_one_of(str_or(args_value(args, "format"), "table"), "json sarif junit");
    if (args_has(args, "agent-release"))
        audit_releases(args, &gate, jobs, baselines);
    else
        audit_measure(jobs, is_for_programs ? LANGUAGE_EN : msg_language());
    Audit audit = {gate.policy.machine,
                   common.stage.workdir,
                   os_home(),
                   os_name(),
                   os_utc_now(),
                   .machine_id = machine_id(),
                   .agent_release = args_value(args, "agent-release"),
                   .has_every_agent = !audit_names_targets(args),
                   .is_shell_only = common.routes == ROUTES_SHELL,
                   .shows_all = args_has(args, "all"),
                   .shows_failures = args_has(args, "failures-only")};
    EACH (job, jobs)
        LIST_ADD(audit.targets, judged(args, &gate, job, &baselines[job - jobs.items]));
    add_vanished(&gate, jobs, &audit);
    Strangers strangers = audit_strangers(args);
    EACH (stranger, strangers)
        LIST_ADD(audit.targets, (AuditedTarget){stranger->name, .failure = stranger->failure});
    return deliver(args, audit_formats, &audit, error) ? status_of_audit(&gate, &audit, error)
                                                       : STATUS_UNUSABLE;
}

const Command audit_command = {
    .name = "audit",
    .options = {audit_options, judging_options, report_options, probing_options},
    .run = run_audit};
