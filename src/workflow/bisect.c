#include "workflow/bisect.h"

#include "report/formats.h"
#include "store/archive.h"
#include "store/snapshot_file.h"
#include "workflow/harness.h"

const char installed_version[] = "installed";

static bool is_installed(const Sample *sample) { return sample->version == installed_version; }

static bool obtain(Shelf *shelf, Sample *sample) {
    FetchOutcome outcome =
        is_installed(sample) ? FETCH_DONE : shelf_fetch(shelf, sample->version, &sample->problem);
    sample->is_lacking = outcome == FETCH_LACKING;
    if (outcome != FETCH_DONE)
        sample->snapshot = NULL;
    return outcome == FETCH_DONE;
}

static Job job_for(const Series *series, const Sample *sample) {
    const Target *target = series->request.target;
    Job job = {str_format("%s %s", target->name, sample->version), series->request};
    // With no program at all, the job would take the installed one from PATH.
    if (!is_installed(sample))
        job.request.target_options.bin =
            str_or(shelf_program(series->shelf, sample->version), series->shelf->cache.folder);
    return job;
}

// A release that measures only now and then proves nothing.
static void take_result(Series *series, Sample *sample, const Job *job) {
    Snapshot *snapshot = NEW(Snapshot);
    sample->problem = (Error){job->failure, job->failure_in_english};
    if (!job->result || !snapshot_from_json(job->result, job->name, snapshot, &sample->problem)) {
        sample->snapshot = NULL;
        return;
    }
    if (series->first)
        snapshot->home_reason = series->first->home_reason;
    else
        series->first = snapshot;
    sample_record(sample, snapshot);
    // Results from two kinds of home would differ with no release to blame.
    series->request.stage.home = home_from_name(snapshot->home);
}

static json_t *archived(const Series *series, const Sample *sample) {
    if (!sample->snapshot)
        return archive_failure(series->request.target->name, sample->problem.english);
    JudgedRun run = {sample->snapshot, series->request.policy, .today = os_utc_now()};
    judge_run(&run);
    return run_to_json(&run);
}

static bool add_to_archive(const Series *series, const Sample *sample, Error *error) {
    const Target *target = series->request.target;
    ArchiveEntry entry = {matrix_os_name(os_name()),
                          harness_name(target, series->request.target_options.sandbox),
                          archived(series, sample)};
    json_put_text(entry.content, ARCHIVE_RELEASE_KEY, sample->version);
    return archive_add(series->archive, str_format("%s-%s", target->program, sample->version),
                       (ArchiveEntries){&entry, 1, 1}, error);
}

// One at a time: releases share /tmp, and would see what the others make there.
static void measure_sample(Series *series, Sample *sample) {
    Job job = job_for(series, sample);
    batch_measure((Batch){1, msg_language(), "bisect.progress"}, (Jobs){&job, 1, 1},
                  job_snapshot_json);
    take_result(series, sample, &job);
    // One that was pruned meanwhile may have run without some of its parts.
    obtain(&(Shelf){series->shelf->target, series->shelf->cache, .is_offline = true}, sample);
}

bool series_read_own_settings(Request *request, Strings files, Error *error) {
    request->home_without_mirror = HOME_REAL;
    request->target_options.reads_own_settings = request->target->find_settings != NULL;
    return job_load_settings(request, files, error);
}

bool series_bisect(Series series, Bisection *bisection, Error *error) {
    series.request.checks.tries_own_network = series.request.checks.tries_work = true;
    EACH (sample, bisection->samples)
        if (series.shelf->is_offline)
            obtain(series.shelf, sample);
    for (;;) {
        bisection_judge(bisection);
        Sample *sample = bisection_next(bisection);
        if (!sample)
            return true;
        if (obtain(series.shelf, sample)) {
            measure_sample(&series, sample);
            bisection->measurements++;
        }
        if (series.archive && !sample->is_lacking && !add_to_archive(&series, sample, error))
            return false;
    }
}
