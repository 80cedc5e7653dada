// A folder RUN-TARGET holds each file as it was and as it was written. Its list of them is written
// last, so a folder without one was never used.
#include "store/backup.h"

#include "base/path.h"
#include "io/input.h"
#include "io/output.h"
#include "os/os.h"

static const char list_name[] = "files.json";

static const char *backups_folder(void) {
    const char *state = str_or(os_env("XDG_STATE_HOME"), "");
    if (!path_is_absolute(state))
        state = path_join(str_or(os_home(), "/nonexistent"), ".local/state");
    return path_join(state, "sandgauge/backups");
}

const char *backup_file(const Backup *backup, const FileChange *change) {
    return path_join(backup->folder, str_format("%d-%s", (int)(change - backup->changes.items) + 1,
                                                path_name(change->path)));
}

static const char *written_file(const Backup *backup, const FileChange *change) {
    return str_format("%s.written", backup_file(backup, change));
}

static int latest_first(const void *left, const void *right) {
    const Backup *a = left, *b = right;
    return a->run == b->run ? strcmp(a->target, b->target) : a->run < b->run ? 1 : -1;
}

Backups backups_kept(void) {
    Backups backups = {0};
    Strings names = {0};
    os_list_folder(backups_folder(), &names);
    EACH (name, names) {
        Backup backup = {path_join(backups_folder(), *name), str_after(strchr(*name, '-'), "-")};
        if (backup.target && os_exists(path_join(backup.folder, list_name)) &&
            str_to_int(str_copy_n(*name, strcspn(*name, "-")), 1, INT32_MAX, &backup.run))
            LIST_ADD(backups, backup);
    }
    LIST_SORT(backups, latest_first);
    return backups;
}

static bool read_bytes(const char *path, Buf *bytes, Error *error) {
    int result = os_read_file(path, INPUT_LIMIT, bytes);
    return result == 0 ||
           FAIL(error, "input.unreadable", "file", path, "cause", os_error_text(result));
}

bool backup_read(Backup *backup, Error *error) {
    Input input;
    if (!input_read_regular(path_join(backup->folder, list_name), &input, error))
        return false;
    const json_t *list = json_parse(input.text, input.length, input.name, 0, error), *entry;
    size_t index;
    json_array_foreach (json_object_get(list, "files"), index, entry) {
        LIST_ADD(backup->changes,
                 (FileChange){json_text_in(entry, "path"),
                              json_is_true(json_object_get(entry, "existed")),
                              .is_folder = json_is_true(json_object_get(entry, "folder"))});
        FileChange *change = LIST_LAST(backup->changes);
        if ((change->existed && !read_bytes(backup_file(backup, change), &change->before, error)) ||
            (!change->is_folder &&
             !read_bytes(written_file(backup, change), &change->after, error)))
            return false;
    }
    return backup->changes.count || (list && FAIL(error, "backup.no_list", "file", input.name));
}

static int keep_files(const Backup *backup) {
    json_t *files = json_array();
    int result = os_make_folders(backup->folder, true);
    EACH (change, backup->changes) {
        if (result == 0 && change->existed)
            result = output_whole(backup_file(backup, change), change->before, NULL, NULL);
        if (result == 0 && !change->is_folder)
            result = output_whole(written_file(backup, change), change->after, NULL, NULL);
        json_array_append(files, json_pack("{so sb sb}", "path", json_text(change->path), "existed",
                                           change->existed, "folder", change->is_folder));
    }
    Buf list = {0};
    buf_add(&list, json_pretty(json_pack("{si so}", "schema", 1, "files", files)));
    return result < 0 ? result
                      : output_whole(path_join(backup->folder, list_name), list, NULL, NULL);
}

bool backup_keep(Backup *backup, Error *error) {
    backup->folder =
        path_join(backups_folder(), str_format("%s-%s", str_number(backup->run), backup->target));
    if (os_exists(path_join(backup->folder, list_name)))
        return FAIL(error, "backup.taken", "folder", backup->folder);
    int result = keep_files(backup);
    if (result < 0)
        backup_discard(backup);
    return result == 0 || FAIL(error, "backup.unwritable", "folder", backup->folder, "cause",
                               os_error_text(result));
}

void backup_discard(const Backup *backup) {
    os_remove(path_join(backup->folder, list_name), 0);
    os_remove_tree(backup->folder);
}
