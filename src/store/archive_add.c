#include "store/archive.h"

#include <ctype.h>

#include "base/path.h"
#include "io/output.h"
#include "os/os.h"
#include "store/archive_runs.h"

enum { LONGEST_NAME = 100 };

bool archive_is_name(const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) ||
           (length && name[length] && strchr("._+-", name[length])))
        length++;
    return length > 0 && length <= LONGEST_NAME && !name[length] && name[length - 1] != '.';
}

const char *archive_new_run_id(const char *folder) {
    const char *time = str_replace(os_utc_now(), ":", "-"), *id = time;
    for (int number = 2; folder && os_exists(path_join(folder, id)); number++)
        id = str_format("%s-%d", time, number);
    return id;
}

bool archive_prepare(const char *folder, Error *error) {
    const char *trial = path_join(folder, str_format(".sandgauge-%s", os_random_hex(16)));
    int result = os_make_folders(folder, false);
    if (result == 0 && (result = os_make_folder(trial, true)) == 0)
        os_remove(trial, 0);
    return result == 0 ||
           FAIL(error, "output.unwritable", "file", folder, "cause", os_error_text(result));
}

// Whether the old report holds a result that the new one is no second measurement of.
static bool holds_more(const json_t *old, const json_t *new) {
    static const char settings[] = "settings_fingerprint";
    json_t *checks = json_object_get(old, "probes"), *unused;
    const char *id;
    json_object_foreach (checks, id, unused)
        if (!json_object_get(json_object_get(new, "probes"), id))
            return true;
    return checks && !str_eq(json_get_text(old, settings), json_get_text(new, settings));
}

// Under a name that doesn't end in .json, and so is no row.
static bool set_aside(const char *path, const json_t *old, Error *error) {
    const char *copy = path;
    for (int number = 1; os_exists(copy); number++)
        copy = str_format("%s.%d", path, number);
    if (!output_file(copy, json_pretty(old), error))
        return false;
    output_warning(MSG("archive.set_aside", "file", path, "copy", copy));
    return true;
}

static bool add_entry(const char *run_folder, const ArchiveEntry *entry, Error *error) {
    const char *path = path_join(run_folder, str_format("%s-%s.json", entry->os, entry->harness));
    const json_t *old = archive_load(path, &(Error){0});
    if (holds_more(old, entry->content))
        return set_aside(path, old, error) && output_file(path, json_pretty(entry->content), error);
    if (os_exists(path) && !str_eq(entry->harness, BASELINE_HARNESS) &&
        !json_object_get(entry->content, ARCHIVE_RELEASE_KEY))
        output_warning(MSG("archive.replacing", "file", path));
    return output_file(path, json_pretty(entry->content), error);
}

bool archive_add(const char *folder, const char *run, ArchiveEntries entries, Error *error) {
    Strings others = {0};
    os_list_folder(folder, &others);
    // One file that can't be written must not cost the others.
    bool all_written = true;
    EACH (entry, entries) {
        json_put_int(entry->content, ARCHIVE_ORDER_KEY, (int64_t)others.count);
        all_written &= add_entry(path_join(folder, run), entry, error);
    }
    return all_written;
}
