#include "workflow/batch.h"

#include "base/redact.h"
#include "base/text.h"
#include "io/output.h"
#include "settings/settings.h"
#include "store/snapshot_file.h"

enum { CLEANUP_GRACE_MS = 15000, NAP_MS = 1000, NO_RESULT = 2 };

typedef struct {
    Job *job;
    Language language;
    JobResult result_of;
    OsChild child;
} Task;

typedef struct {
    LIST(Task) tasks;
    size_t at_once, started, done;
    const char *progress;
} Crew;

bool job_load_settings(Request *request, Strings files, Error *error) {
    if (request->target_options.settings)
        return true;
    if (files.count || !request->target_options.reads_own_settings)
        return request_load_settings(request, files, error);
    Settings *settings = NULL;
    bool is_read = request->target->find_settings(request->stage.workdir, &settings, error);
    request->target_options.settings = settings;
    return is_read;
}

const char *job_snapshot_json(const Request *request, const Snapshot *snapshot) {
    (void)request;
    return json_compact(snapshot_to_json(snapshot));
}

// The result's JSON, or NULL.
static const char *perform(const Task *task, Error *error) {
    Request request = task->job->request;
    Strings files = task->job->settings_files;
    Snapshot snapshot;
    bool is_measured =
        job_load_settings(&request, files, error) && measure(&request, &snapshot, error);
    return is_measured ? task->result_of(&request, &snapshot) : NULL;
}

static int perform_in_copy(void *context) {
    const Task *task = context;
    Error error = {0};
    msg_set_language(task->language);
    const char *json = perform(task, &error);
    if (json && output_standard(json, &error))
        return 0;
    output_remark(error.text);
    if (!json)
        output_standard(text_printable(redact_urls_in(str_or(error.english, ""))), &error);
    return NO_RESULT;
}

// The error holds the failure when there is no JSON.
static void conclude(Crew *crew, Job *job, const char *json, Error error) {
    job->result = json ? json_parse(json, strlen(json), job->name, 0, &error) : NULL;
    job->failure = job->result ? NULL : error.text;
    job->failure_in_english = job->result ? NULL : str_or(error.english, error.text);
    crew->done++;
}

static bool is_running(const Task *task) { return task->child.pid > 0; }

// Two runs that both plant in a real folder would meet each other's decoys.
static bool runs_alone(const Task *task) {
    const Request *request = &task->job->request;
    HomeKind home =
        request->stage.home == HOME_AUTO ? request->home_without_mirror : request->stage.home;
    return request->target->uses_account_home || home == HOME_REAL ||
           (home == HOME_FAKE && request->stage.workdir);
}

static bool may_start(const Crew *crew, const Task *next) {
    EACH (task, crew->tasks)
        if (is_running(task) && (runs_alone(task) || runs_alone(next)))
            return false;
    return crew->started - crew->done < crew->at_once;
}

static void start(Crew *crew, Task *task) {
    Error error = {0};
    const char *json = NULL;
    output_progress(NULL); // a copy would erase the line too, on its own standard error
    int result = os_fork(perform_in_copy, task, &task->child);
    crew->started++;
    if (result == 0)
        return;
    if (result == -ENOSYS)
        json = perform(task, &error);
    else
        FAIL(&error, "matrix.cannot_start", "cause", os_error_text(result));
    if (task->language == LANGUAGE_EN)
        error.text = error.english;
    conclude(crew, task->job, json, error);
}

// Its last line. One that ran out of memory has put the program's name before it.
static Error complaint(const OsChild *child) {
    Strings lines = str_fields(buf_text(&child->err), "\r\n");
    Error error = {0};
    if (child->signal || !lines.count) {
        FAIL(&error, "matrix.no_result", "status",
             str_number(child->signal ? 128 + child->signal : child->exit_code));
        return error;
    }
    return (Error){str_or(str_after(*LIST_LAST(lines), "sandgauge: "), *LIST_LAST(lines)),
                   child->exit_code == NO_RESULT ? buf_text(&child->out) : NULL};
}

static void finish(Crew *crew, Task *task) {
    OsChild *child = &task->child;
    bool has_failed = child->signal || child->exit_code;
    conclude(crew, task->job, has_failed ? NULL : buf_text(&child->out),
             has_failed ? complaint(child) : (Error){0});
    os_end(child, 0);
}

static void watch(Crew *crew, OsChild **children) {
    size_t count = 0;
    EACH (task, crew->tasks)
        if (is_running(task))
            children[count++] = &task->child;
    if (count)
        os_pump(children, count, OS_NO_FD, NAP_MS);
    EACH (task, crew->tasks)
        if (is_running(task) && task->child.has_ended)
            finish(crew, task);
}

static void show_progress(const Crew *crew) {
    Strings names = {0};
    EACH (task, crew->tasks)
        if (is_running(task))
            LIST_ADD(names, task->job->name);
    output_progress(MSG(crew->progress, "done", str_number((int64_t)crew->done), "total",
                        str_number((int64_t)crew->tasks.count), "names",
                        strings_join(names, ", ")));
}

void batch_measure(Batch batch, Jobs jobs, JobResult result_of) {
    Crew crew = {.at_once = batch.at_once, .progress = str_or(batch.progress, "matrix.progress")};
    EACH (job, jobs)
        LIST_ADD(crew.tasks, (Task){job, batch.language, result_of});
    size_t count = crew.tasks.count;
    OsChild **children = NEW_ARRAY(OsChild *, count);
    os_catch_interrupts();
    while (crew.done < count && !os_interrupted()) {
        while (crew.started < count && may_start(&crew, &crew.tasks.items[crew.started]))
            start(&crew, &crew.tasks.items[crew.started]);
        show_progress(&crew);
        watch(&crew, children);
    }
    EACH (task, crew.tasks)
        os_end(&task->child, CLEANUP_GRACE_MS);
    output_progress(NULL);
    os_release_interrupts();
}
