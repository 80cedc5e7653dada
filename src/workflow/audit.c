#include "workflow/audit.h"

#include "base/path.h"
#include "judge/concern.h"
#include "store/snapshot_file.h"

// An agent spends much of its start waiting, so more of them than processors is still a gain.
enum { JOBS_PER_PROCESSOR = 2 };

static Job batch_job(const AuditJob *audited, HomeKind home) {
    const Target *target = audited->request.target;
    Job job = {target->name, audited->request, audited->settings_files};
    job.request.stage.home = home;
    job.request.home_without_mirror = HOME_REAL;
    job.request.target_options.reads_own_settings = target->find_settings != NULL;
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
static Waiting measure_in(HomeKind home, Waiting waiting, Language language) {
    Jobs jobs = {0};
    Waiting failed = {0};
    EACH (audited, waiting)
        LIST_ADD(jobs,
                 batch_job(*audited, home == HOME_AUTO ? (*audited)->request.stage.home : home));
    batch_measure(
        (Batch){(size_t)os_processor_count() * JOBS_PER_PROCESSOR, language, "audit.progress"},
        jobs, job_snapshot_json);
    for (size_t i = 0; i < jobs.count; i++) {
        take_result(waiting.items[i], &jobs.items[i]);
        if (!waiting.items[i]->snapshot)
            LIST_ADD(failed, waiting.items[i]);
    }
    return failed;
}

// A wrapper's template, and how it starts, have a say in which home it gets.
static bool tries_mirror_first(const Request *request) {
    return request->stage.home == HOME_AUTO && request->target->kind != TARGET_WRAP;
}

// A job that may fall back on the real home must run alone. So they try the mirror side by side
// first, and only those that it didn't serve take turns.
void audit_measure(AuditJobs jobs, Language language) {
    Waiting together = {0}, rest = {0};
    EACH (job, jobs)
        if (!job->failure.text)
            LIST_ADD(*(tries_mirror_first(&job->request) ? &together : &rest), job);
    Waiting unserved = together.count > 1 ? measure_in(HOME_MIRROR, together, language) : together;
    EACH (job, unserved)
        LIST_ADD(rest, *job);
    measure_in(HOME_AUTO, rest, language);
}

bool audit_uses_our_profile(const AuditJob *job) {
    const Target *target = job->request.target;
    return target->kind == TARGET_RUNTIME && !target->find_settings && !job->settings_files.count;
}

static bool user_has(const char *thing, const char *project) {
    if (!strchr(thing, '/'))
        return os_env(thing) != NULL;
    return os_exists(path_as_typed(thing, os_home(), project));
}

json_t *audit_own_things(const Snapshot *snapshot, const char *project) {
    json_t *own = json_object();
    EACH (check, snapshot->checks) {
        Strings things = check->rule.quote ? (Strings){0} : things_reached(check);
        EACH (thing, things)
            json_put(own, *thing, user_has(*thing, project) ? json_true() : NULL);
    }
    return own;
}
