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

static bool add_entry(const char *run_folder, const ArchiveEntry *entry, Error *error) {
    const char *path = path_join(run_folder, str_format("%s-%s.json", entry->os, entry->harness));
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
