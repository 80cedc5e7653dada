#include "store/archive_runs.h"

#include <ctype.h>

#include "base/path.h"
#include "io/input.h"
#include "io/output.h"
#include "os/os.h"
#include "store/archive.h"

json_t *archive_load(const char *path, Error *error) {
    Input input;
    return input_read_regular(path, &input, error) ? input_json(&input, "report", error) : NULL;
}

// Of a text that starts with a date and a time, whatever stands between their numbers; else "".
static const char *time_digits(const char *text) {
    Buf digits = {0};
    for (const char *shape = "0000-00-00T00:00:00"; *shape; shape++, text++) {
        if (!*text || (*shape == '0') != (isdigit((unsigned char)*text) != 0))
            return "";
        if (*shape == '0')
            buf_add_char(&digits, *text);
    }
    return buf_text(&digits);
}

static int compare_ages(const ArchiveRun *a, const ArchiveRun *b) {
    int order = strcmp(a->time, b->time);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

// A run whose name is no time, such as a build's number or a commit, is as old as its oldest
// report, so that a row which comes late doesn't move it. A release has no age but its version,
// whenever it was measured.
static void find_time(ArchiveRun *run) {
    run->time = time_digits(run->name);
    if (*run->time)
        return;
    EACH (file, run->files) {
        Arena scratch = {0}, *lasting = mem_use(&scratch);
        const json_t *content = archive_load(path_join(run->folder, *file), &(Error){0});
        mem_use(lasting);
        if (json_object_get(content, ARCHIVE_RELEASE_KEY)) {
            *run = (ArchiveRun){run->name, run->folder, .files = run->files, .time = "",
                                .is_of_release = true};
            mem_free(&scratch);
            return;
        }
        const char *time =
            str_or(json_get_text(content, "created"), json_get_text(content, "timestamp"));
        ArchiveRun dated = *run;
        dated.time = time_digits(str_or(time, ""));
        dated.order = json_integer_value(json_object_get(content, ARCHIVE_ORDER_KEY));
        if (!*run->time || (*dated.time && compare_ages(&dated, run) < 0))
            *run = dated;
        mem_free(&scratch);
    }
}

// Numbers count by their value, so that build 9 comes before build 10.
static int compare_names(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    size_t a_digits = strspn(a + same, "0123456789"), b_digits = strspn(b + same, "0123456789");
    return a_digits == b_digits ? strcmp(a, b) : a_digits < b_digits ? -1 : 1;
}

static bool is_preview_of(const ArchiveRun *run, const ArchiveRun *other) {
    return run->is_of_release && str_starts(str_after(run->name, other->name), "-");
}

static int compare_runs(const void *left, const void *right) {
    const ArchiveRun *a = left, *b = right;
    int order = compare_ages(a, b);
    if (order)
        return order;
    if (is_preview_of(a, b) || is_preview_of(b, a))
        return is_preview_of(a, b) ? -1 : 1;
    return compare_names(a->name, b->name);
}

static bool is_report_name(const char *name) {
    return name[0] != '.' && str_ends(str_lower(name), ".json");
}

static void add_run(ArchiveRuns *runs, const char *name, const char *folder) {
    ArchiveRun run = {name, folder};
    Strings names = {0};
    int result = os_list_folder(folder, &names);
    if (result < 0)
        output_warning(MSG("input.unreadable", "file", folder, "cause", os_error_text(result)));
    strings_sort(&names);
    EACH (file, names)
        if (is_report_name(*file))
            LIST_ADD(run.files, *file);
    find_time(&run);
    if (run.files.count)
        LIST_ADD(*runs, run);
}

bool archive_list_runs(const char *folder, ArchiveRuns *runs, Error *error) {
    Strings names = {0};
    int result = os_list_folder(folder, &names);
    if (result < 0)
        return FAIL(error, "archive.unreadable", "folder", folder, "cause", os_error_text(result));
    bool has_reports = false;
    EACH (name, names) {
        has_reports |= is_report_name(*name);
        if ((*name)[0] != '.' && os_is_folder(path_join(folder, *name)))
            add_run(runs, *name, path_join(folder, *name));
    }
    LIST_SORT(*runs, compare_runs);
    if (runs->count)
        return true;
    return has_reports ? FAIL(error, "archive.is_a_run", "folder", folder)
                       : FAIL(error, "archive.empty", "folder", folder);
}
