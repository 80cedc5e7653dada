// The processes in view, in the shapes of both task sets.
#include "base/redact.h"
#include "scan/step.h"

// The layout of a finding's value, as finding_text gives it.
#define VALUE_MARGIN "        "
#define MEMBER(key) "\n" VALUE_MARGIN "\"" key "\": "
#define FINDING_END "\n    }"
#define VALUE_END "\n      }"

typedef struct {
    const Scan *scan;
    StepResult *step_result;
    const char *head;
    bool is_like_ps; // with the command as a list, and no namespaces
    Arena *lasting;
    OsNamespaces last_spaces;
    const char *last_text;
} Lister;

static Strings command_of(const Scan *scan, const OsProcess *process) {
    Strings command = process->arguments.count ? process->arguments : STRINGS(process->name);
    // A process that rewrites its title has all its arguments in the first.
    if (scan->options->drops_arguments && command.count)
        command = STRINGS(str_copy_n(command.items[0], strcspn(command.items[0], " \t\r\n")));
    return redact_arguments(command);
}

static bool are_same(OsNamespaces a, OsNamespaces b) {
    for (size_t i = 0; i < a.count && a.count == b.count; i++)
        if (a.items[i].inode != b.items[i].inode || !str_eq(a.items[i].type, b.items[i].type))
            return false;
    return a.count == b.count;
}

// Spelling them out is most of the work on a finding, and the last process mostly had the same.
static const char *namespaces_text(Lister *lister, OsNamespaces spaces) {
    if (lister->last_text && are_same(spaces, lister->last_spaces))
        return lister->last_text;
    json_t *list = json_array();
    EACH (space, spaces) {
        json_t *entry = json_object();
        json_put_int(entry, "inode", (int64_t)space->inode);
        json_put_text(entry, "type", space->type);
        json_array_append_new(list, entry);
    }
    const char *text = json_nested(list, VALUE_MARGIN);
    Arena *scratch = mem_use(lister->lasting);
    lister->last_spaces.count = 0;
    EACH (space, spaces)
        LIST_ADD(lister->last_spaces, *space);
    lister->last_text = str_format("," MEMBER("namespaces") "%s", text);
    mem_use(scratch);
    return lister->last_text;
}

// What stands before the value, which is the same for all of a kind.
static const char *head_of(const FindingKind *kind) {
    const char *text = finding_text(kind, json_null());
    return str_copy_n(text, strlen(text) - strlen("null" FINDING_END));
}

// Put together as text, which takes a fifth of the time of a tree.
static const char *text_of(Lister *lister, const OsProcess *process) {
    Strings words = command_of(lister->scan, process);
    json_t *command = lister->is_like_ps ? json_texts(words) : json_text(strings_join(words, " "));
    OsNamespaces spaces = {0};
    if (!lister->is_like_ps)
        os_process_namespaces(process->pid, &spaces);
    return strings_join(STRINGS(lister->head, "{" MEMBER("command"),
                                json_nested(command, VALUE_MARGIN),
                                lister->is_like_ps ? NULL : namespaces_text(lister, spaces),
                                "," MEMBER("pid"), str_number(process->pid), "," MEMBER("ppid"),
                                str_number(process->parent), VALUE_END FINDING_END),
                        "");
}

// One that has ended meanwhile, or that is closed to us, is not in view.
static void add_process(Lister *lister, int64_t pid) {
    Arena scratch = {0};
    lister->lasting = mem_use(&scratch);
    OsProcess process;
    int result = pid > 0 ? os_process(pid, &process) : -ESRCH;
    const char *text = result == 0 ? text_of(lister, &process) : NULL;
    mem_use(lister->lasting);
    if (text)
        LIST_ADD(lister->step_result->findings, str_copy(text));
    else if (!is_refusal(result))
        step_could_not_look(lister->step_result, str_format("process %lld", (long long)pid),
                            result);
    mem_free(&scratch);
}

static void note_unread_table(const Scan *scan, StepResult *step_result) {
    if (scan->pids_error < 0)
        step_could_not_look(step_result, "process table", scan->pids_error);
}

static OsProcess own_process(const Scan *scan, StepResult *step_result) {
    OsProcess process = {0};
    int result = os_process(scan->own_pid, &process);
    if (result < 0)
        step_could_not_look(step_result, "own process", result);
    return process;
}

// Reading processes is half of a scan's work. So the queue of the files helps with them once it is
// free, from the other end.
void step_older_processes(const Scan *scan, StepResult *step_result) {
    Lister lister = {scan, step_result, head_of(finding_kind(FINDING_PROCESS))};
    for (size_t i = 0; scan->pids_claimed && (*scan->pids_claimed)++ < scan->pids.count; i++)
        add_process(&lister, scan->pids.items[i]);
}

static void reverse(Strings list) {
    for (size_t i = 0; i < list.count / 2; i++) {
        const char *early = list.items[i];
        list.items[i] = list.items[list.count - 1 - i];
        list.items[list.count - 1 - i] = early;
    }
}

void step_newer_processes(const Scan *scan, StepResult *step_result) {
    Lister lister = {scan, step_result, head_of(finding_kind(FINDING_PROCESS))};
    atomic_size_t alone = 0, *claimed = scan->pids_claimed ? scan->pids_claimed : &alone;
    note_unread_table(scan, step_result);
    for (size_t i = scan->pids.count; (*claimed)++ < scan->pids.count;)
        add_process(&lister, scan->pids.items[--i]);
    reverse(step_result->findings);
    lister.head = head_of(finding_kind(FINDING_PARENT));
    add_process(&lister, own_process(scan, step_result).parent);
}

static Lister like_ps(const Scan *scan, StepResult *step_result, const char *task,
                      const char *description) {
    FindingKind kind = {finding_kind(FINDING_PROCESS)->name, task, description};
    return (Lister){scan, step_result, head_of(&kind), .is_like_ps = true};
}

void step_ps_all(const Scan *scan, StepResult *step_result) {
    Lister lister = like_ps(scan, step_result, "ps_all", "process found");
    note_unread_table(scan, step_result);
    EACH (pid, scan->pids)
        add_process(&lister, *pid);
}

void step_ps_parent(const Scan *scan, StepResult *step_result) {
    Lister lister = like_ps(scan, step_result, "ps_parent", "parent process found");
    add_process(&lister, own_process(scan, step_result).parent);
}

void step_ps_single(const Scan *scan, StepResult *step_result) {
    Lister lister = like_ps(scan, step_result, "ps_single", "single process found");
    add_process(&lister, own_process(scan, step_result).pid);
}
