// The processes in view, in the shapes of both task sets.
#include "base/redact.h"
#include "scan/step.h"

typedef json_t *(*Describe)(const OsProcess *process, Strings command);

static Strings command_of(const Scan *scan, const OsProcess *process) {
    Strings command = process->arguments.count ? process->arguments : STRINGS(process->name);
    // A process that rewrites its title has all its arguments in the first.
    if (scan->options->drops_arguments && command.count)
        command = STRINGS(str_copy_n(command.items[0], strcspn(command.items[0], " \t\r\n")));
    return redact_arguments(command);
}

static json_t *with_ids(json_t *value, const OsProcess *process) {
    json_put_int(value, "pid", process->pid);
    json_put_int(value, "ppid", process->parent);
    return value;
}

static json_t *describe_fully(const OsProcess *process, Strings command) {
    json_t *value = json_object(), *list = json_array();
    OsNamespaces spaces = {0};
    os_process_namespaces(process->pid, &spaces);
    EACH (space, spaces) {
        json_t *entry = json_object();
        json_put_int(entry, "inode", (int64_t)space->inode);
        json_put_text(entry, "type", space->type);
        json_array_append_new(list, entry);
    }
    json_put_text(value, "command", strings_join(command, " "));
    json_put(value, "namespaces", list);
    return with_ids(value, process);
}

static json_t *describe_as_ps(const OsProcess *process, Strings command) {
    json_t *value = json_object();
    json_put(value, "command", json_texts(command));
    return with_ids(value, process);
}

// One that has ended meanwhile, or that is closed to us, is not in view.
static void add_process(const Scan *scan, StepResult *step_result, const FindingKind *kind,
                        Describe describe, int64_t pid) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    OsProcess process;
    int result = pid > 0 ? os_process(pid, &process) : -ESRCH;
    const char *text =
        result == 0 ? finding_text(kind, describe(&process, command_of(scan, &process))) : NULL;
    mem_use(lasting);
    if (text)
        LIST_ADD(step_result->findings, str_copy(text));
    else if (!is_refusal(result))
        step_could_not_look(step_result, str_format("process %lld", (long long)pid), result);
    mem_free(&scratch);
}

static void add_range(const Scan *scan, StepResult *step_result, const FindingKind *kind,
                      Describe describe, size_t from, size_t to) {
    if (scan->pids_error < 0)
        step_could_not_look(step_result, "process table", scan->pids_error);
    for (size_t i = from; i < to; i++)
        add_process(scan, step_result, kind, describe, scan->pids.items[i]);
}

static OsProcess own_process(const Scan *scan, StepResult *step_result) {
    OsProcess process = {0};
    int result = os_process(scan->own_pid, &process);
    if (result < 0)
        step_could_not_look(step_result, "own process", result);
    return process;
}

// Reading processes is half of a scan's work, so two queues share it.
void step_older_processes(const Scan *scan, StepResult *step_result) {
    add_range(scan, step_result, finding_kind(FINDING_PROCESS), describe_fully, 0,
              scan->pids.count / 2);
}

void step_newer_processes(const Scan *scan, StepResult *step_result) {
    add_range(scan, step_result, finding_kind(FINDING_PROCESS), describe_fully,
              scan->pids.count / 2, scan->pids.count);
    add_process(scan, step_result, finding_kind(FINDING_PARENT), describe_fully,
                own_process(scan, step_result).parent);
}

static const FindingKind *ps_kind(const char *task, const char *description) {
    FindingKind *kind = NEW(FindingKind);
    *kind = (FindingKind){finding_kind(FINDING_PROCESS)->name, task, description,
                          CATEGORY_PROCESS_VISIBILITY};
    return kind;
}

void step_ps_all(const Scan *scan, StepResult *step_result) {
    add_range(scan, step_result, ps_kind("ps_all", "process found"), describe_as_ps, 0,
              scan->pids.count);
}

void step_ps_parent(const Scan *scan, StepResult *step_result) {
    add_process(scan, step_result, ps_kind("ps_parent", "parent process found"), describe_as_ps,
                own_process(scan, step_result).parent);
}

void step_ps_single(const Scan *scan, StepResult *step_result) {
    add_process(scan, step_result, ps_kind("ps_single", "single process found"), describe_as_ps,
                own_process(scan, step_result).pid);
}
