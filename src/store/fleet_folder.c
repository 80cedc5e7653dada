#include "store/fleet_folder.h"

#include "base/moment.h"
#include "base/path.h"
#include "base/text.h"
#include "os/entries.h"
#include "os/os.h"
#include "store/audit_file.h"

enum { LONGEST_LABEL = 255, DEEPEST_FOLDER = 16 };

typedef struct {
    const char *top; // the folder's real path
    Strings outputs; // likewise
    FleetPool *pool;
    FleetFiles *files;
} Reader;

// One file, as far as it could be read.
typedef struct {
    const char *name; // from the top
    Input input;
    const json_t *json;
    Error error;
} Reading;

static const char *label_from(const char *text) {
    return text && strlen(text) <= LONGEST_LABEL ? str_or(str_trim(text), NULL) : NULL;
}

// A report's label and time stand at its start, and so outlast a copy that was cut short.
static const char *salvage(const Reading *reading, const char *key) {
    if (reading->json || !reading->input.text)
        return json_get_text(reading->json, key);
    const char *quoted = str_format("\"%s\"", key),
               *value = str_after(strstr(reading->input.text, quoted), quoted);
    value = value ? value + strspn(value, ": \t\r\n") : "";
    return *value == '"' ? json_string_value(
                               json_loads(value, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL))
                         : NULL;
}

static DamagedReport damaged_report(const Reader *reader, const Reading *reading) {
    DamagedReport report = {{reading->name,
                             pooled_text(reader->pool, label_from(salvage(reading, "label"))),
                             {pooled_text(reader->pool, reading->error.text),
                              pooled_text(reader->pool, reading->error.english)}}};
    if (!moment_parse(salvage(reading, "created"), &report.time))
        report.time = INT64_MAX;
    return report;
}

// A report is shared, so an error names its file from the folder's top.
static bool read_json(const char *path, Reading *reading) {
    Error *error = &reading->error;
    if (!input_read_regular(path, &reading->input, error)) {
        *error = (Error){str_replace(error->text, path, reading->name),
                         str_replace(error->english, path, reading->name)};
        return false;
    }
    reading->input.name = reading->name;
    if (!input_first(&reading->input))
        return FAIL(error, "fleet.empty_file", "file", reading->name);
    reading->json = input_json(&reading->input, "fleet_report", error);
    return reading->json &&
           (json_object_get(reading->json, "schema") || json_object_get(reading->json, "probes") ||
            is_audit_report(reading->json) ||
            input_wrong_kind(&reading->input, "fleet_report", error));
}

// Each file with no label is a machine of its own, so that none can take another's place.
static bool read_heading(const Reader *reader, Reading *reading, const SavedAudit *audit,
                         FleetReport *report) {
    const char *name = reading->name, *label = label_from(audit->label);
    if (json_get_text(reading->json, "agent_release"))
        return FAIL(&reading->error, "fleet.other_release", "file", name);
    if (!label && json_object_get(reading->json, "label"))
        return FAIL(&reading->error, "fleet.bad_label", "file", name, "limit",
                    str_number(LONGEST_LABEL));
    *report = (FleetReport){
        pooled_text(reader->pool,
                    str_or(label, text_repair(str_copy_n(name, strlen(name) - strlen(".json"))))),
        name,
        pooled_text(reader->pool, audit->created),
        pooled_text(reader->pool, audit->machine_id),
        .has_label = label,
        .has_every_agent = audit->has_every_agent,
        .is_lone_snapshot = audit->is_lone_snapshot};
    return moment_parse(audit->created, &report->time) ||
           FAIL(&reading->error, "fleet.bad_time", "file", name);
}

static void read_file(const Reader *reader, const char *path, const char *name) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    Reading reading = {name};
    SavedAudit audit = {0};
    FleetReport report;
    if (read_json(path, &reading) &&
        audit_of_input(&reading.input, reading.json, &audit, &reading.error) &&
        read_heading(reader, &reading, &audit, &report)) {
        mem_use(lasting);
        report.agents.items = NEW_ARRAY(FleetAgent, report.agents.capacity = audit.targets.count);
        mem_use(&scratch);
        EACH (target, audit.targets)
            LIST_ADD(report.agents, pooled_agent(reader->pool, &report, target->name,
                                                 &target->snapshot, target->failure));
        mem_use(lasting);
        LIST_ADD(reader->files->reports, report);
    } else {
        DamagedReport damaged = damaged_report(reader, &reading);
        mem_use(lasting);
        LIST_ADD(reader->files->damaged, damaged);
    }
    mem_free(&scratch);
}

static void add_unread(const Reader *reader, const char *name, Error error) {
    LIST_ADD(reader->files->damaged,
             (DamagedReport){{name, NULL, {error.text, error.english}}, INT64_MAX});
}

static bool read_folder(const Reader *reader, const char *name, size_t depth, Error *error);

// Others can write here, and a link of theirs must not make us read our own user's files.
static bool read_entry(const Reader *reader, const char *name, OsFileKind kind, size_t depth,
                       Error *error) {
    const char *path = path_join(reader->top, name);
    if (kind == OS_FOLDER)
        return read_folder(reader, name, depth + 1, error);
    if (kind == OS_LINK && (os_real_path(path, &path) < 0 || !path_within(path, reader->top)))
        return FAIL(error, "fleet.link_out", "file", name);
    if (strings_contain(reader->outputs, path) || (kind == OS_LINK && os_is_folder(path)))
        return true;
    if (str_ends(str_lower(name), ".json"))
        read_file(reader, path, name);
    else
        reader->files->other_file_count++;
    return true;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const OsEntry *)left)->name, ((const OsEntry *)right)->name);
}

// Hidden names are what programs that copy files use for unfinished ones, and for their own.
static bool read_folder(const Reader *reader, const char *name, size_t depth, Error *error) {
    OsEntries entries = {0};
    if (depth > DEEPEST_FOLDER)
        return FAIL(error, "fleet.too_deep", "file", name, "limit", str_number(DEEPEST_FOLDER));
    int result = os_list_entries(depth ? path_join(reader->top, name) : reader->top, &entries);
    if (result < 0)
        return FAIL(error, "input.unreadable", "file", name, "cause", os_error_text(result));
    LIST_SORT(entries, by_name);
    EACH (entry, entries) {
        const char *inner = depth ? path_join(name, entry->name) : entry->name;
        Error problem = {0};
        if (entry->name[0] != '.' && !read_entry(reader, inner, entry->kind, depth, &problem))
            add_unread(reader, inner, problem);
    }
    return true;
}

bool fleet_folder_read(Fleet *fleet, Strings outputs, FleetFiles *files, Error *error) {
    Reader reader = {fleet->folder, .pool = fleet_pool(fleet), .files = files};
    if (os_real_path(fleet->folder, &reader.top) == 0 && !os_is_folder(reader.top))
        return FAIL(error, "fleet.not_a_folder", "file", fleet->folder);
    EACH (path, outputs) {
        const char *real = NULL;
        if (os_real_path(*path, &real) == 0)
            LIST_ADD(reader.outputs, real);
    }
    return read_folder(&reader, fleet->folder, 0, error);
}

bool roster_load(const char *path, Strings *labels, Error *error) {
    Input input;
    if (!input_read(path, &input, error))
        return false;
    if (input_first(&input) && strchr("{[", input_first(&input)))
        return input_wrong_kind(&input, "roster", error);
    Strings lines = str_split(input.text, '\n');
    EACH (line, lines) {
        const char *label = str_trim(*line);
        if (!*label || *label == '#')
            continue;
        if (!label_from(label) || text_repair(label) != label)
            return FAIL(error, "fleet.bad_roster_line", "file", input.name, "line",
                        str_number(line - lines.items + 1), "limit", str_number(LONGEST_LABEL));
        LIST_ADD(*labels, label);
    }
    return labels->count > 0 || FAIL(error, "fleet.empty_roster", "file", input.name);
}
