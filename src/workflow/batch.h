// Many measurements side by side, each in a copy of this process, so that none can cost another.
// Where the system makes no copies, they take turns in this one.
#pragma once

#include "base/json.h"
#include "measure/measure.h"

typedef struct {
    const char *name; // for the line of progress
    Request request;
    Strings settings_files; // read into the request by the job, so that a bad one costs no other.
                            // With none, and reads_own_settings, it finds the target's own.
                            // Settings that the request has already are kept.

    // Afterwards it has one of these.
    json_t *result;
    const char *failure, *failure_in_english;
} Job;
typedef LIST(Job) Jobs;

typedef struct {
    size_t at_once;       // at most; jobs that would plant in the same real folder take turns
    Language language;    // of the results and the failures
    const char *progress; // the key of a message in place of `matrix.progress`, or NULL
} Batch;

// Called in the copy: the JSON that is to be the job's result.
typedef const char *(*JobResult)(const Request *request, const Snapshot *snapshot);
const char *job_snapshot_json(const Request *request, const Snapshot *snapshot); // the plainest

// What a job does first, for a caller whose jobs are all to have the same settings.
bool job_load_settings(Request *request, Strings files, Error *error);
// An interrupt ends the program, once every job has cleaned up.
void batch_measure(Batch batch, Jobs jobs, JobResult result_of);
