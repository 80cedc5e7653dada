#include "workflow/batch.h"

#include "io/output.h"

enum { CLEANUP_GRACE_MS = 15000, NAP_MS = 1000 };

typedef struct {
    const Harness *harness;
    OsChild child;
    json_t *content;     // once it is done
    const char *failure; // or NULL
} Job;

typedef struct {
    const Batch *batch;
    const char *program;
    LIST(Job) jobs;
    size_t started, done;
} Crew;

static bool is_running(const Job *job) { return job->child.pid > 0; }

// Two runs that both plant in the real home would meet each other's decoys.
static bool runs_alone(const Job *job) { return job->harness->target->uses_account_home; }

static bool may_start(const Crew *crew, const Job *next) {
    EACH (job, crew->jobs)
        if (is_running(job) && (runs_alone(job) || runs_alone(next)))
            return false;
    return crew->started - crew->done < crew->batch->jobs;
}

static void fail(Job *job, const char *reason) {
    job->failure = reason;
    job->content = archive_failure(job->harness->target->name, reason);
}

static void start(Crew *crew, Job *job) {
    OsSpawn spawn = {.env = os_environment()};
    spawn.argv = STRINGS(crew->program, "run", "--target", job->harness->target->name, "--format",
                         "json", "--exit-zero");
    strings_extend(&spawn.argv, job->harness->arguments);
    strings_extend(&spawn.argv, crew->batch->arguments);
    env_set(&spawn.env, "SANDBOX_DRIFT_AGENT_VERSION", NULL); // it would be every agent's
    int result = os_spawn(&spawn, &job->child);
    crew->started++;
    if (result < 0) {
        fail(job, MSG("matrix.cannot_start", "cause", os_error_text(result)));
        crew->done++;
    }
}

// Its last line, less the program's name.
static const char *complaint(const OsChild *child) {
    Strings lines = str_fields(buf_text(&child->err), "\r\n");
    if (child->signal || !lines.count)
        return MSG("matrix.no_result", "status",
                   str_number(child->signal ? 128 + child->signal : child->exit_code));
    return str_or(str_after(*LIST_LAST(lines), "sandgauge: "), *LIST_LAST(lines));
}

static void finish(Crew *crew, Job *job) {
    const OsChild *child = &job->child;
    Error error = {0};
    if (child->signal || child->exit_code)
        fail(job, complaint(child));
    else if (!(job->content = json_parse(buf_text(&child->out), child->out.length,
                                         job->harness->name, 0, &error)))
        fail(job, error.text);
    os_end(&job->child, 0);
    crew->done++;
}

static void watch(Crew *crew, OsChild **children) {
    size_t count = 0;
    EACH (job, crew->jobs)
        if (is_running(job))
            children[count++] = &job->child;
    if (count)
        os_pump(children, count, OS_NO_FD, NAP_MS);
    EACH (job, crew->jobs)
        if (is_running(job) && job->child.has_ended)
            finish(crew, job);
}

static void show_progress(const Crew *crew) {
    Strings names = {0};
    EACH (job, crew->jobs)
        if (is_running(job))
            LIST_ADD(names, job->harness->name);
    output_progress(MSG("matrix.progress", "done", str_number((int64_t)crew->done), "total",
                        str_number((int64_t)crew->jobs.count), "names", strings_join(names, ", ")));
}

static void work(Crew *crew) {
    OsChild **children = NEW_ARRAY(OsChild *, crew->jobs.count);
    os_catch_interrupts();
    while (crew->done < crew->jobs.count && !os_interrupted()) {
        while (crew->started < crew->jobs.count &&
               may_start(crew, &crew->jobs.items[crew->started]))
            start(crew, &crew->jobs.items[crew->started]);
        show_progress(crew);
        watch(crew, children);
    }
    EACH (job, crew->jobs)
        os_end(&job->child, CLEANUP_GRACE_MS);
    output_progress(NULL);
    os_release_interrupts();
}

bool batch_measure(const Batch *batch, Harnesses harnesses, ArchiveEntries *entries, Error *error) {
    Crew crew = {batch};
    int result = os_own_path(&crew.program);
    if (result < 0)
        return FAIL(error, "matrix.cannot_start", "cause", os_error_text(result));
    EACH (harness, harnesses)
        LIST_ADD(crew.jobs, (Job){harness});
    work(&crew);
    const char *first_failure = NULL;
    bool has_result = false;
    EACH (job, crew.jobs) {
        LIST_ADD(*entries,
                 (ArchiveEntry){matrix_os_name(os_name()), job->harness->name, job->content});
        first_failure = str_or(first_failure, job->failure);
        has_result |= !job->failure;
    }
    return has_result || error_set(error, first_failure);
}
