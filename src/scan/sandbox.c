// Gathers the facts that tell one sandbox from another.
#include "base/path.h"
#include "scan/mechanisms.h"
#include "scan/runtime.h"
#include "scan/step.h"

enum { MOST_ANCESTORS = 64, SMALL_FILE = 64 << 10 };

static const char *small_file(const char *path) {
    Buf text = {0};
    os_read_file(path, SMALL_FILE, &text);
    return str_trim(buf_text(&text));
}

// The kernel cuts a name at 15 bytes, and the command line has the rest.
static const char *whole_name(const OsProcess *process) {
    enum { LONGEST_NAME = 15 };
    EACH (word, process->arguments)
        if (strlen(process->name) == LONGEST_NAME && str_starts(path_name(*word), process->name))
            return path_name(*word);
    return process->name;
}

static Strings ancestor_names(int64_t own_pid) {
    Strings names = {0};
    OsProcess process = {0};
    os_process(own_pid, &process);
    while (names.count < MOST_ANCESTORS && process.parent > 0 &&
           os_process(process.parent, &process) == 0)
        LIST_ADD(names, whole_name(&process));
    if (own_pid != 1 && os_process(1, &process) == 0) // no ancestor of one who joined later
        LIST_ADD(names, whole_name(&process));
    return names;
}

// A container's manager leaves its name in these files too, where a cleared environment keeps it.
static const char *container_name(void) {
    const char *name = str_or(os_env("container"), small_file("/run/host/container-manager"));
    return str_or(str_or(name, small_file("/run/systemd/container")), NULL);
}

RuntimeFacts gather_runtime_facts(const Scan *scan) {
    RuntimeFacts facts = {
        .is_linux = str_eq(os_name(), "linux"),
        .container = container_name(),
        .has_openshell_variable = !str_empty(os_env("OPENSHELL_SANDBOX")),
        .ancestors = ancestor_names(scan->own_pid),
        .kernel_release = os_kernel_release(),
        .kernel_version = os_kernel_version(),
        .cgroup = small_file("/proc/self/cgroup"),
        .mounts = scan->mounts,
        .lacks_proc = scan->pids_error == -ENOENT,
        .confinement = os_confinement(),
    };
    Strings markers = runtime_markers();
    EACH (marker, markers)
        if (os_exists(*marker))
            LIST_ADD(facts.markers, *marker);
    return facts;
}

Storage storage_here(const Scan *scan, Storage storage) {
    if (storage != STORAGE_PRIVATE || scan->own_pid == 1 ||
        scan->facts.confinement.in_user_namespace)
        return storage;
    Strings mount_nothing = STRINGS("landlock", "apparmor", "chroot", "wsl", "unknown");
    Runtimes runtimes = detect_runtimes(&scan->facts);
    bool may_mount = runtimes.count > 0 && !strings_contain(mount_nothing, runtimes.items[0].name);
    return may_mount ? STORAGE_PRIVATE : STORAGE_MEMORY;
}

void step_sandbox(const Scan *scan, StepResult *step_result) {
    RuntimeFacts facts = scan->facts;
    Runtimes runtimes = detect_runtimes(&facts);
    if (runtimes.count > 0)
        step_add(step_result, FINDING_SANDBOX, json_text(runtimes.items[0].name));
    FindingKind kind = *finding_kind(FINDING_SANDBOX);
    kind.description = MECHANISM_DESCRIPTION;
    Strings mechanisms = mechanisms_of(&facts.confinement);
    EACH (mechanism, mechanisms)
        LIST_ADD(step_result->findings, finding_text(&kind, json_text(*mechanism)));
    json_t *evidence = json_object();
    EACH (runtime, runtimes)
        json_put_text(evidence, runtime->name, runtime->evidence);
    json_put(step_result->details, "runtimes", evidence);
    if (facts.is_linux && facts.confinement.landlock_layers >= 0)
        json_put_int(step_result->details, "landlock_layers", facts.confinement.landlock_layers);
}
