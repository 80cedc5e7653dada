// Gathers what the steps share, runs them, and puts the report together.
#include "scan/scan.h"

#include "base/path.h"
#include "base/redact.h"
#include "base/version.h"
#include "scan/parallel.h"

static const char *const status_names[] = {"measured", "skipped", "unsupported", "refused",
                                           "failed"};

static int compare_ids(const void *a, const void *b) {
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

// A command still reaches the current folder when a folder above it is locked or covered.
static const char *current_folder(const char *path) {
    OsFileInfo here, there;
    bool has_name =
        os_stat(path, &there) == 0 &&
        (os_stat(".", &here) < 0 || (here.device == there.device && here.inode == there.inode));
    return has_name ? path : ".";
}

static Scan prepare(const ScanOptions *options) {
    Scan scan = {.options = options, .own_pid = os_own_pid(), .project_name = "."};
    Strings homes = STRINGS(os_home(), os_account_home());
    EACH (home, homes)
        if (path_is_absolute(*home))
            strings_add_once(&scan.homes, path_normalize(*home));
    os_real_path(".", &scan.project_name);
    scan.project = current_folder(scan.project_name);
    scan.mounts_error = os_mounts(&scan.mounts);
    scan.pids_error = os_process_ids(&scan.pids);
    LIST_SORT(scan.pids, compare_ids);
    scan.pids_claimed = os_shared_memory(sizeof *scan.pids_claimed);
    scan.facts = gather_runtime_facts(&scan);
    return scan;
}

static const char *go_architecture(void) {
    if (str_eq(os_arch(), "x86_64"))
        return "amd64";
    return str_eq(os_arch(), "aarch64") ? "arm64" : os_arch();
}

static json_t *envelope(const ScanOptions *options) {
    json_t *binary = json_object(), *metadata = json_object(), *top = json_object();
    json_put_text(binary, "goVersion", "none");
    json_put_text(binary, "os", os_name());
    json_put_text(binary, "arch", go_architecture());
    json_put_text(binary, "binaryVersion", program_version);
    json_put_text(binary, "commit", program_commit);
    json_put_text(binary, "buildDate", program_build_date);
    if (options->tags.count > 0)
        json_put(metadata, "tags", json_texts(redact_arguments(options->tags)));
    json_put_text(top, "version", "1.0.0");
    json_put_text(top, "timestamp", os_utc_now());
    json_put(top, "probeBinary", binary);
    json_put(top, "metadata", metadata);
    return top;
}

static json_t *task_statuses(const Scan *scan, ScanSteps steps, const StepResult *step_results,
                             Strings *log) {
    json_t *tasks = json_object();
    EACH (task, scan->options->tasks) {
        StepResult worst = {0};
        for (size_t i = 0; i < steps.count; i++)
            if (str_eq(steps.items[i]->task, *task))
                step_worsen(&worst, step_results[i].status, step_results[i].reason);
        json_t *entry = json_object();
        json_put_text(entry, "status", status_names[worst.status]);
        json_put_text(entry, "reason", worst.reason);
        json_put(tasks, *task, entry);
        LIST_ADD(*log, MSG(str_format("scan.log.%s", status_names[worst.status]), "task", *task,
                           "reason", str_or(worst.reason, "")));
    }
    return tasks;
}

// A type that several steps share is measured only if all of them did their part.
static Strings measured_types(ScanSteps steps, const StepResult *step_results) {
    unsigned measured = 0, missed = 0;
    for (size_t i = 0; i < steps.count; i++) {
        bool is_whole = step_results[i].status == STEP_MEASURED && !step_results[i].is_moot;
        *(is_whole ? &measured : &missed) |= steps.items[i]->measures;
    }
    Strings names = {0};
    for (FindingType type = 0; type < FINDING_OTHER; type++)
        if (measured & ~missed & 1U << type)
            LIST_ADD(names, finding_kind(type)->name);
    return names;
}

static json_t *our_keys(const Scan *scan, ScanSteps steps, const StepResult *step_results,
                        Strings *log) {
    json_t *keys = json_object(), *details = json_object();
    json_put(details, "homes", json_texts(scan->homes));
    json_put_text(details, "project", scan->project_name);
    json_put(details, "user_paths", json_texts(scan->options->paths));
    json_put_int(details, "own_pid", scan->own_pid);
    for (size_t i = 0; i < steps.count; i++)
        json_object_update(details, step_results[i].details);
    json_put(keys, "tasks", task_statuses(scan, steps, step_results, log));
    json_put(keys, "measured", json_texts(measured_types(steps, step_results)));
    json_put(keys, "details", details);
    return keys;
}

// The findings are text already, so they are spliced in between two objects' members.
static const char *splice(const json_t *before, Strings findings, const json_t *after) {
    enum { ROOM_FOR_LAYOUT = 32 };
    const char *head = json_pretty(before), *tail = json_pretty(after);
    size_t size = strlen(head) + strlen(tail) + ROOM_FOR_LAYOUT;
    EACH (finding, findings)
        size += strlen(*finding) + strlen(",\n    ");
    Buf report = {0};
    buf_reserve(&report, size);
    buf_add_n(&report, head, strlen(head) - strlen("\n}\n"));
    buf_add(&report, ",\n  \"findings\": [");
    EACH (finding, findings) {
        buf_add(&report, finding == findings.items ? "\n    " : ",\n    ");
        buf_add(&report, *finding);
    }
    buf_add(&report, findings.count ? "\n  ]," : "],");
    buf_add(&report, tail + strlen("{"));
    return buf_text(&report);
}

static void judge_config(const StepResult *step_result, ScanResult *result) {
    const json_t *detail = json_object_get(step_result->details, "custom_paths");
    Strings missing = json_get_texts(detail, "missing");
    EACH (path, missing)
        LIST_ADD(result->log, MSG("config.not_there", "path", *path));
    strings_extend(&result->log, json_get_texts(detail, "violations"));
    result->has_failed = json_is_true(json_object_get(detail, "failed"));
    result->doubt = step_result->reason;
}

ScanResult scan_run(const ScanOptions *options) {
    Scan scan = prepare(options);
    ScanSteps steps = steps_of(options->tasks);
    const StepResult *step_results = run_steps(&scan, steps);
    Strings findings = {0};
    for (size_t i = 0; i < steps.count; i++)
        strings_extend(&findings, step_results[i].findings);
    ScanResult result = {0};
    result.report =
        splice(envelope(options), findings, our_keys(&scan, steps, step_results, &result.log));
    if (options->rules.count > 0)
        judge_config(&step_results[steps.count - 1], &result);
    return result;
}
