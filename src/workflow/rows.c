#include "workflow/rows.h"

#include "judge/verdict.h"
#include "report/formats.h"

static const char *judged_run_json(const Request *request, const Snapshot *snapshot) {
    JudgedRun run = {.snapshot = snapshot, .policy = request->policy, .today = os_utc_now()};
    Buf json = {0};
    judge_run(&run);
    run_json(&json, (Style){0}, &run);
    return buf_text(&json);
}

static Job job_for(const Harness *harness, const Request *common) {
    Job job = {
        .name = harness->name, .request = *common, .settings_files = harness->settings_files};
    job.request.target = harness->target;
    job.request.target_options = harness->options;
    return job;
}

bool rows_measure(Batch batch, const Request *common, Harnesses harnesses, ArchiveEntries *entries,
                  Error *error) {
    Jobs jobs = {0};
    EACH (harness, harnesses)
        LIST_ADD(jobs, job_for(harness, common));
    batch_measure(batch, jobs, judged_run_json);
    const char *first_failure = NULL;
    bool has_result = false;
    EACH (job, jobs) {
        json_t *content =
            job->result ? job->result : archive_failure(job->request.target->name, job->failure);
        LIST_ADD(*entries, (ArchiveEntry){matrix_os_name(os_name()), job->name, content});
        first_failure = str_or(first_failure, job->failure);
        has_result |= job->result != NULL;
    }
    return has_result || error_set(error, first_failure);
}
