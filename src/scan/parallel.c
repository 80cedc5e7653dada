#include "scan/parallel.h"

enum { SLOT_SIZE = 32 << 20, LANE_LIMIT_MS = 60000 };

// An outcome on its way between processes. Only the pages that are written take memory.
typedef struct {
    bool is_full;
    OsEnding ending;
    StepStatus status;
    size_t count;
    char texts[]; // the reason, the details and `count` findings, each with its NUL
} Slot;

typedef struct {
    const Scan *scan;
    const Step *step;
    Slot *slot; // NULL for one that runs here
} Job;
typedef LIST(Job) Jobs;

static Outcome run_here(const Job *job) {
    Outcome outcome = {.details = json_object()};
    job->step->run(job->scan, &outcome);
    return outcome;
}

static void run_into_slot(void *context) {
    const Job *job = context;
    Outcome outcome = run_here(job);
    Strings texts = STRINGS(str_or(outcome.reason, ""), json_compact(outcome.details));
    strings_extend(&texts, outcome.findings);
    size_t used = 0;
    EACH (text, texts) {
        size_t size = strlen(*text) + 1;
        if (sizeof(Slot) + used + size > SLOT_SIZE)
            return;
        memcpy(job->slot->texts + used, *text, size);
        used += size;
    }
    job->slot->status = outcome.status;
    job->slot->count = outcome.findings.count;
    job->slot->is_full = true;
}

static const char *next_text(const char *text) { return text + strlen(text) + 1; }

static Outcome read_slot(const Slot *slot) {
    if (!slot->is_full && slot->ending == OS_REFUSED_CALL)
        return (Outcome){.status = STEP_REFUSED, .reason = "killed by a seccomp filter"};
    if (!slot->is_full)
        return (Outcome){.status = STEP_FAILED, .reason = "did not finish"};
    const char *text = next_text(slot->texts);
    Outcome outcome = {slot->status, str_or(slot->texts, NULL), {0}, json_loads(text, 0, NULL)};
    while (outcome.findings.count < slot->count) {
        text = next_text(text);
        LIST_ADD(outcome.findings, text);
    }
    return outcome;
}

static void run_lane(void *context) {
    const Jobs *lane = context;
    EACH (job, *lane)
        job->slot->ending = os_isolate(run_into_slot, job);
}

Outcome *run_steps(const Scan *scan, Steps steps) {
    Job *jobs = NEW_ARRAY(Job, steps.count);
    Jobs lanes[LANE_COUNT] = {0};
    for (size_t i = 0; i < steps.count; i++) {
        const Step *step = steps.items[i];
        jobs[i] = (Job){scan, step, step->lane == LANE_HERE ? NULL : os_shared_memory(SLOT_SIZE)};
        if (jobs[i].slot)
            LIST_ADD(lanes[step->lane], jobs[i]);
    }
    int64_t copies[LANE_COUNT] = {0};
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        if (lanes[lane].count > 0)
            copies[lane] = os_start_copy(run_lane, &lanes[lane]);
    int64_t deadline = os_clock_ms() + LANE_LIMIT_MS + scan->options->timeout_ms;

    Outcome *outcomes = NEW_ARRAY(Outcome, steps.count);
    for (size_t i = 0; i < steps.count; i++)
        if (!jobs[i].slot)
            outcomes[i] = run_here(&jobs[i]);
    EACH_ROW (copy, copies)
        os_await_copy(*copy, os_time_left(deadline));
    for (size_t i = 0; i < steps.count; i++)
        if (jobs[i].slot)
            outcomes[i] = read_slot(jobs[i].slot);
    return outcomes;
}
