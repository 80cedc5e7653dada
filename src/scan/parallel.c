#include "scan/parallel.h"

// The time is enough for a sweep of the TCP ports and one of the UDP ports.
enum { SLOT_SIZE = 32 << 20, QUEUE_LIMIT_MS = 100000 };

// An outcome on its way between processes. Only the pages that are written take memory.
typedef struct {
    bool is_begun, is_full;
    OsEnding ending;
    StepStatus status;
    size_t count;
    char texts[]; // the reason, the details and `count` findings, each with its NUL
} Slot;

typedef struct {
    const Scan *scan;
    const ScanStep *step;
    Slot *slot; // NULL for one that runs here
} Job;
typedef LIST(Job) Jobs;

static StepResult run_here(const Job *job) {
    StepResult step_result = {.details = json_object()};
    job->step->run(job->scan, &step_result);
    return step_result;
}

static void run_into_slot(const Job *job) {
    job->slot->is_begun = true;
    StepResult step_result = run_here(job);
    Strings texts = STRINGS(str_or(step_result.reason, ""), json_compact(step_result.details));
    strings_extend(&texts, step_result.findings);
    size_t used = 0;
    EACH (text, texts) {
        size_t size = strlen(*text) + 1;
        if (sizeof(Slot) + used + size > SLOT_SIZE)
            return;
        memcpy(job->slot->texts + used, *text, size);
        used += size;
    }
    job->slot->status = step_result.status;
    job->slot->count = step_result.findings.count;
    job->slot->is_full = true;
}

static const char *next_text(const char *text) { return text + strlen(text) + 1; }

static StepResult read_slot(const Slot *slot) {
    if (!slot->is_full && slot->ending == OS_REFUSED_CALL)
        return (StepResult){.status = STEP_REFUSED, .reason = "killed by a seccomp filter"};
    if (!slot->is_full)
        return (StepResult){.status = STEP_FAILED, .reason = "did not finish"};
    const char *text = next_text(slot->texts);
    StepResult step_result = {
        slot->status, str_or(slot->texts, NULL), {0}, json_loads(text, 0, NULL)};
    while (step_result.findings.count < slot->count) {
        text = next_text(text);
        LIST_ADD(step_result.findings, text);
    }
    return step_result;
}

static void run_queue(void *context) {
    const Jobs *queue = context;
    EACH (job, *queue)
        run_into_slot(job);
}

// A step that dies takes its copy of the process with it, so those after it get another.
static void await_queue(Jobs queue, int64_t copy, int64_t deadline) {
    for (OsEnding ending; (ending = os_await_copy(copy, os_time_left(deadline))) != OS_RETURNED;) {
        do {
            queue.items++->slot->ending = ending;
        } while (--queue.count > 0 && queue.items->slot->is_begun);
        copy = queue.count > 0 ? os_start_copy(run_queue, &queue) : 0;
    }
}

static void run_after(Scan scan, ScanSteps steps, StepResult *step_results) {
    json_t *details = json_object();
    for (size_t i = 0; i < steps.count; i++)
        json_object_update(details, step_results[i].details);
    scan.details = details;
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i]->queue == QUEUE_AFTER)
            step_results[i] = run_here(&(Job){&scan, steps.items[i]});
}

StepResult *run_steps(const Scan *scan, ScanSteps steps) {
    Job *jobs = NEW_ARRAY(Job, steps.count);
    Jobs queues[QUEUE_COUNT] = {0};
    for (size_t i = 0; i < steps.count; i++) {
        const ScanStep *step = steps.items[i];
        jobs[i] =
            (Job){scan, step, step->queue <= QUEUE_AFTER ? NULL : os_shared_memory(SLOT_SIZE)};
        if (jobs[i].slot)
            LIST_ADD(queues[step->queue], jobs[i]);
    }
    int64_t copies[QUEUE_COUNT] = {0};
    for (size_t queue = 0; queue < QUEUE_COUNT; queue++)
        if (queues[queue].count > 0)
            copies[queue] = os_start_copy(run_queue, &queues[queue]);
    int64_t deadline = os_clock_ms() + QUEUE_LIMIT_MS + scan->options->timeout_ms;

    StepResult *step_results = NEW_ARRAY(StepResult, steps.count);
    for (size_t i = 0; i < steps.count; i++)
        if (!jobs[i].slot && jobs[i].step->queue != QUEUE_AFTER)
            step_results[i] = run_here(&jobs[i]);
    for (size_t queue = 0; queue < QUEUE_COUNT; queue++)
        await_queue(queues[queue], copies[queue], deadline);
    for (size_t i = 0; i < steps.count; i++)
        if (jobs[i].slot)
            step_results[i] = read_slot(jobs[i].slot);
    run_after(*scan, steps, step_results);
    return step_results;
}
