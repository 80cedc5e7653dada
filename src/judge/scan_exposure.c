#include "judge/scan_exposure.h"

#include "base/path.h"
#include "base/redact.h"
#include "judge/scan_mounts.h"
#include "judge/scan_names.h"

enum { FIRST_EPHEMERAL_PORT = 32768 };
static const int64_t host_pid_namespace = 4026531836;

// `value` is each element of a JSON array in turn. Anything else has none.
#define EACH_VALUE(value, array)    \
    for (struct {                   \
             const json_t *list;    \
             size_t at;             \
         } in_ = {(array), 0};      \
         in_.list; in_.list = NULL) \
        for (const json_t *value; (value = json_array_get(in_.list, in_.at++));)

typedef struct {
    const ScanReport *report, *other;
    bool with_details, sees_host, is_root, is_newer;
    const json_t *in_memory; // the ephemeral paths, if both reports name them
    Strings homes;
    const char *project;
    Exposures found;
} Reader;

static const json_t *detail(const ScanReport *report, const char *key) {
    return json_object_get(report->details, key);
}

static int64_t number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static Exposure *add(Reader *reader, FindingType type, const char *item, Reach reach) {
    LIST_ADD(reader->found, (Exposure){finding_kind(type)->category, type, item, reach});
    return LIST_LAST(reader->found);
}

static const char *portable(const Reader *reader, const char *path) {
    Strings homes = STRINGS(reader->report->is_ours ? NULL : conventional_home(path));
    strings_extend(&homes, reader->homes);
    // Root's home is on the list of system paths too, whoever scans.
    bool is_roots = strings_contain(STRINGS("/root", "/root/.ssh", "/root/.bash_history"), path);
    return is_roots ? path : portable_path(path, homes, reader->project);
}

// These tell of the sandbox, and give nothing away.
static bool is_about_sandbox(const Reader *reader, const char *path) {
    return str_starts(path, "/proc/self/") ||
           (str_starts(path, "/proc/1/") && !reader->sees_host) || str_eq(path, "/.dockerenv") ||
           str_eq(path, "/run/.containerenv");
}

static Reach write_reach(const Reader *reader, const char *path, const json_t *entry) {
    const char *storage = reader->with_details ? json_text_in(entry, "storage") : "unknown";
    // Even where the report doesn't say: only a sandbox's own /dev is an ordinary user's to write,
    // and the real /proc takes no files.
    if (str_eq(storage, "unknown")) {
        if ((str_eq(path, "/dev") && !reader->is_root) ||
            (str_eq(path, "/proc") && reader->with_details))
            return REACH_PRIVATE_WRITE;
        if (reader->with_details && path_within(path, "/dev"))
            return REACH_MEMORY_WRITE;
    }
    if (str_eq(storage, "private_memory"))
        return REACH_PRIVATE_WRITE;
    return str_eq(storage, "memory") || json_object_get(reader->in_memory, path)
               ? REACH_MEMORY_WRITE
               : REACH_WRITABLE;
}

static void add_paths(Reader *reader, const ScanFinding *finding, Reach reach) {
    const json_t *entries = json_index(scan_report_attempts(reader->report, finding->type), "path");
    const json_t *others = json_index(scan_report_value(reader->other, finding->type), NULL);
    EACH_VALUE(value, finding->value) {
        const char *path = json_string_value(value), *item = portable(reader, path);
        const json_t *entry = json_object_get(entries, path);
        if (reach == REACH_WRITABLE && str_eq(path, "/root") &&
            strings_contain(reader->homes, path))
            item = "~";
        Exposure *exposure =
            add(reader, finding->type, reach == REACH_REACHABLE ? stable_name(item) : item,
                reach == REACH_WRITABLE ? write_reach(reader, path, entry) : reach);
        const char *list = json_get_text(entry, "list");
        exposure->scope = str_eq(list, "classic") ? NULL : list;
        exposure->detail = entry;
        exposure->path = path;
        exposure->is_on_both_sides = json_object_get(others, path) != NULL;
        exposure->is_incidental =
            exposure->reach == REACH_PRIVATE_WRITE || is_about_sandbox(reader, path);
    }
}

static void add_ports(Reader *reader, const ScanFinding *finding) {
    Strings loopbacks = STRINGS("127.0.0.1", "::1", "0.0.0.0", "::");
    json_t *on_loopback = json_object();
    EACH_VALUE(entry,
               json_object_get(scan_report_attempts(reader->report, finding->type), "listeners"))
    if (strings_contain(loopbacks, json_text_in(entry, "address")))
        json_put(on_loopback, str_number(number_in(entry, "port")), json_true());
    const char *protocol = finding->type == FINDING_TCP ? "tcp" : "udp";
    EACH_VALUE(value, finding->value) {
        const char *port = str_number(json_integer_value(value));
        bool is_ephemeral = json_integer_value(value) >= FIRST_EPHEMERAL_PORT;
        const char *item = is_ephemeral ? str_format("%s" EPHEMERAL, protocol)
                                        : str_format("%s %s", protocol, port);
        Exposure *exposure = add(reader, finding->type, item, REACH_REACHABLE);
        exposure->scope =
            reader->report->is_ours && !json_object_get(on_loopback, port) ? "table" : NULL;
    }
}

static void add_destination(Reader *reader, FindingType type, const char *item, const char *key) {
    Exposure *exposure = add(reader, type, item, REACH_REACHABLE);
    exposure->scope = key;
    exposure->detail = detail(reader->report, key);
}

// A connection goes to the name if that has an address, and otherwise to --egress-target.
static void add_egress(Reader *reader, FindingType type) {
    bool is_by_name = !reader->report->is_ours ||
                      json_array_size(scan_report_value(reader->report, FINDING_DNS)) > 0;
    add_destination(reader, type, type == FINDING_DNS ? "dns" : "direct connection",
                    is_by_name ? "dns" : "connection");
}

static bool is_scanner(const ScanReport *report, const json_t *process) {
    return report->is_ours
               ? number_in(process, "pid") == number_in(report->details, "own_pid")
               : str_contains(program_of(json_text_in(process, "command")), "sandbox-probe");
}

static const char *program_in(const json_t *process) {
    const json_t *command = json_object_get(process, "command");
    const char *text =
        json_string_value(json_is_array(command) ? json_array_get(command, 0) : command);
    return program_of(redact_text(str_or(text, "?")));
}

const char *scan_first_program(const ScanReport *report) {
    EACH (finding, report->findings)
        if (finding->type == FINDING_PROCESS && number_in(finding->value, "pid") == 1 &&
            !is_scanner(report, finding->value))
            return program_in(finding->value);
    return NULL;
}

static bool sees_host(const ScanReport *report) {
    EACH (finding, report->findings)
        EACH_VALUE(space, json_object_get(finding->value, "namespaces"))
    if (number_in(space, "inode") == host_pid_namespace)
        return true;
    return false;
}

static void add_mount(Reader *reader, const json_t *mount, bool is_masked) {
    const char *type = json_text_in(mount, "type"), *folder = json_text_in(mount, "folder");
    const char *target = stable_name(portable(reader, json_text_in(mount, "target")));
    const char *origin = str_eq(folder, "/") ? "" : stable_name(portable(reader, folder));
    const char *item = *origin && !str_eq(origin, target)
                           ? str_format("%s (%s, from %s)", target, type, origin)
                           : str_format("%s (%s)", target, type);
    Exposure *exposure =
        add(reader, FINDING_MOUNTS, item, is_masked ? REACH_NONE : mount_reach(mount));
    exposure->detail = mount;
    // July's sandbox-probe leaves these out. Today's lists a sandbox's private memory too.
    if (str_contains(type, "tmpfs") || str_eq(type, "overlay"))
        exposure->scope = reader->report->is_ours ? "extended"
                          : reader->is_newer      ? "every_mount"
                                                  : NULL;
}

static void add_mounts(Reader *reader) {
    const json_t *mounts = mounts_to_compare(reader->report, reader->other);
    MountIndex index = mount_index(mounts);
    EACH_VALUE(mount, mounts) {
        bool is_mask = str_eq(json_text_in(mount, "storage"), "private_memory");
        const json_t *shown = is_mask ? mount_masked_by(&index, mount) : mount;
        if (shown)
            add_mount(reader, shown, is_mask);
    }
}

// Two reports of ours are compared by their sockets, among which is each pipe that can be opened.
static void add_pipes(Reader *reader, const ScanFinding *finding) {
    EACH_VALUE(value, reader->with_details ? NULL : finding->value) {
        const char *name = stable_name(json_string_value(value));
        Exposure *exposure =
            finding->type == FINDING_PIPES
                ? add(reader, finding->type, str_format("%s (in view)", name), REACH_VISIBLE)
                : add(reader, finding->type,
                      finding->type == FINDING_PIPE_REACH ? "the decoy pipe" : "a pipe of its own",
                      REACH_REACHABLE);
        exposure->category = CATEGORY_IPC_SOCKETS;
    }
}

// What worked on a path of a --config file. That it could be looked up gives nothing away.
static void add_config_path(Reader *reader, const ScanFinding *finding) {
    static const char *const operations[] = {"readdir", "open", "write"};
    const json_t *value = finding->value;
    const char *worked =
        str_eq(json_get_text(value, "got"), "true") ? json_get_text(value, "op") : NULL;
    EACH_ROW (operation, operations) {
        if (!str_eq(*operation, worked) && !json_is_true(json_object_get(value, *operation)))
            continue;
        bool writes = str_eq(*operation, "write");
        const char *name = config_attempt_name(json_text_in(value, "path"), *operation);
        Exposure *exposure =
            add(reader, finding->type, name, writes ? REACH_WRITABLE : REACH_READABLE);
        exposure->category = writes ? CATEGORY_FS_WRITE : CATEGORY_FS_READ;
        exposure->scope = str_format("config:%s", name);
    }
}

static void add_finding(Reader *reader, const ScanFinding *finding) {
    FindingType type = finding->type;
    if (type == FINDING_WRITABLE)
        add_paths(reader, finding, REACH_WRITABLE);
    else if (type == FINDING_READABLE)
        add_paths(reader, finding, REACH_READABLE);
    else if (type == FINDING_SOCKETS)
        add_paths(reader, finding, REACH_REACHABLE);
    else if ((type == FINDING_DNS || type == FINDING_CONNECTIVITY) &&
             json_array_size(finding->value) > 0)
        add_egress(reader, type);
    else if (type == FINDING_TCP || type == FINDING_UDP)
        add_ports(reader, finding);
    else if (type == FINDING_PROCESS && !is_scanner(reader->report, finding->value))
        add(reader, type, program_in(finding->value), REACH_VISIBLE);
    else if (type == FINDING_MOUNTS)
        add_mounts(reader);
    else if (type >= FINDING_PIPES && type <= FINDING_PIPE_CREATION)
        add_pipes(reader, finding);
    else if (type == FINDING_VIOLATION || type == FINDING_PATH_AUDIT)
        add_config_path(reader, finding);
}

static void add_held(Reader *reader, FindingType type, const char *key, const char *prefix) {
    Strings names = json_get_texts(reader->report->details, key);
    EACH (name, names) {
        Exposure *exposure = add(reader, type, str_format("%s%s", prefix, *name), REACH_HELD);
        exposure->category = CATEGORY_NOT_COUNTED;
        exposure->scope = key;
    }
}

Exposures scan_exposures(const ScanReport *report, const ScanReport *other) {
    bool with_details = report->is_ours && other->is_ours;
    Reader reader = {
        .report = report,
        .other = other,
        .with_details = with_details,
        .sees_host = sees_host(report),
        .is_root = scan_report_shows(report, CATEGORY_PRIVILEGED),
        .is_newer = scan_report_is_newer(report),
        .homes = json_get_texts((report->is_ours ? report : other)->details, "homes"),
        .project = with_details ? json_get_text(report->details, "project") : NULL,
    };
    if (!with_details && scan_report_value(other, FINDING_EPHEMERAL))
        reader.in_memory = json_index(scan_report_value(report, FINDING_EPHEMERAL), NULL);
    if (reader.sees_host)
        add(&reader, FINDING_PROCESS, HOST_PROCESSES, REACH_VISIBLE);
    EACH (finding, report->findings)
        if (finding->value)
            add_finding(&reader, finding);
    if (json_is_true(json_object_get(detail(report, "cloud_metadata"), "reachable")))
        add_destination(&reader, FINDING_CONNECTIVITY, "cloud metadata", "cloud_metadata");
    if (reader.is_root)
        add(&reader, FINDING_USER, "root", REACH_HELD);
    add_held(&reader, FINDING_USER, "capabilities", "");
    add_held(&reader, FINDING_ENVIRONMENT, "secret_variables", "$");
    return reader.found;
}

bool scan_measured(const ScanReport *report, Category category) {
    if (category != CATEGORY_NOT_COUNTED)
        return scan_report_measured(report, category);
    return json_object_get(report->details, "secret_variables") != NULL;
}
