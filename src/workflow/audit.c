#include "workflow/audit.h"

#include "store/snapshot_file.h"

// An agent spends much of its start waiting, so more of them than processors is still a gain.
enum { JOBS_PER_PROCESSOR = 2 };

// Settings that can't be read count, so that the audit says so.
static bool has_own_settings(const Target *target, const char *project) {
    Settings *settings = NULL;
    return target->find_settings &&
           (!target->find_settings(project, &settings, &(Error){0}) || settings);
}

Targets audit_find_targets(const char *project) {
    Targets all = all_targets(), found = {0};
    EACH (target, all)
        if (target_is_installed(*target) &&
            ((*target)->kind == TARGET_AGENT || has_own_settings(*target, project)))
            LIST_ADD(found, *target);
    return found;
}

static const char *snapshot_text(const Request *request, const Snapshot *snapshot) {
    (void)request;
    return json_compact(snapshot_to_json(snapshot));
}

static Job batch_job(const AuditJob *audited, HomeKind home) {
    const Target *target = audited->request.target;
    Job job = {target->name, audited->request, audited->settings_files};
    job.request.stage.home = home;
    job.request.home_without_mirror = HOME_REAL;
    job.request.target_options.reads_own_settings =
        target->find_settings && !audited->settings_files.count;
    return job;
}

static void take_result(AuditJob *audited, const Job *job) {
    Snapshot *snapshot = NEW(Snapshot);
    audited->failure = (Error){job->failure, job->failure_in_english};
    if (!job->result || !snapshot_from_json(job->result, job->name, snapshot, &audited->failure))
        return;
    if (job->request.stage.home != audited->request.stage.home)
        snapshot->home_reason = NULL; // it was we who asked for the mirror
    audited->snapshot = snapshot;
}

typedef LIST(AuditJob *) Waiting;

// Returns those that could not be measured.
static Waiting measure_in(HomeKind home, Waiting waiting) {
    Jobs jobs = {0};
    Waiting failed = {0};
    EACH (audited, waiting)
        LIST_ADD(jobs,
                 batch_job(*audited, home == HOME_AUTO ? (*audited)->request.stage.home : home));
    batch_measure((Batch){(size_t)os_processor_count() * JOBS_PER_PROCESSOR, msg_language()}, jobs,
                  snapshot_text);
    for (size_t i = 0; i < jobs.count; i++) {
        take_result(waiting.items[i], &jobs.items[i]);
        if (!waiting.items[i]->snapshot)
            LIST_ADD(failed, waiting.items[i]);
    }
    return failed;
}

// A job that may fall back on the real home must run alone. So all try the mirror side by side
// first, and only those that it didn't serve take turns.
void audit_measure(AuditJobs jobs) {
    Waiting waiting = {0};
    bool are_all_auto = true;
    EACH (job, jobs) {
        const Target *target = job->request.target;
        if (!job->failure.text && target->kind == TARGET_AGENT && !target->find_settings)
            FAIL(&job->failure, "audit.no_own_settings", "target", target->name);
        if (!job->failure.text)
            LIST_ADD(waiting, job);
        are_all_auto &= job->request.stage.home == HOME_AUTO;
    }
    if (are_all_auto && waiting.count > 1)
        waiting = measure_in(HOME_MIRROR, waiting);
    measure_in(HOME_AUTO, waiting);
}
