#include "decoy/journal.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/msg.h"
#include "base/path.h"
#include "worker/token.h"

static const char stage_prefix[] = ".sandgauge-", heading[] = "sandgauge journal 1";
enum { OPEN_TRIES = 8, JOURNAL_LIMIT = 16 << 20 };

const char *journal_path(const Journal *journal) { return path_join(journal->folder, "journal"); }

// Records end in a NUL, the one byte that no path has.
static int write_record(const Journal *journal, const char *record) {
    return os_write(journal->fd, record, strlen(record) + 1);
}

static int start_journal(Journal *journal) {
    int result = os_open(journal_path(journal), OS_CREATE, &journal->fd);
    if (result == 0)
        result = os_lock(journal->fd, true);
    if (result == 0 && !os_exists(journal_path(journal)))
        result = -ENOENT;
    return result < 0 ? result : write_record(journal, heading);
}

int journal_open(const char *parent, Journal *journal) {
    // Another run's sweep can take a new stage in the moment before it is locked.
    int result = -ENOENT;
    for (int tries = 0; result == -ENOENT && tries < OPEN_TRIES; tries++) {
        const char *id = os_random_hex(STAGE_ID_DIGITS);
        *journal = (Journal){path_join(parent, str_format("%s%s", stage_prefix, id)), id, OS_NO_FD};
        result = os_make_folder(journal->folder, true);
        if (result < 0)
            return result;
        result = start_journal(journal);
        if (result < 0) {
            os_close(&journal->fd);
            os_remove_tree(journal->folder);
        }
    }
    return result;
}

static void copy_record(const Journal *journal, const char *record) {
    JournalCopy *copy = journal->copy;
    size_t size = strlen(record) + 1;
    if (!copy || size > sizeof copy->records - copy->length)
        return;
    snprintf(copy->id, sizeof copy->id, "%s", journal->id);
    memcpy(copy->records + copy->length, record, size);
    copy->length += size;
}

int journal_add(Journal *journal, Made made) {
    const char *record =
        str_format("%c%llu %s", made.kind, (unsigned long long)made.inode, made.path);
    LIST_ADD(journal->made, made);
    copy_record(journal, record);
    return write_record(journal, record);
}

// Each of these is 1 for yes and 0 for no, or the error that kept it from telling.

// The size is looked at first, so that a real file put in a decoy's place is all but never read.
static int holds_only_our_lines(const Journal *journal, const Made *made, const OsFileInfo *info,
                                bool is_live) {
    char bytes[MOST_DECOY_BYTES];
    if (info->kind != OS_FILE || !token_fits_size(info->size))
        return 0;
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(made->path, OS_NO_LINKS, &fd);
    if (info->size == 0 || result == -EACCES)
        return is_live && (made->inode == info->inode || (made->inode == 0 && info->size == 0));
    ptrdiff_t length = result < 0 ? result : os_read(fd, bytes, sizeof bytes);
    if (length != (ptrdiff_t)info->size)
        return length < 0 ? (int)length : 0;
    for (size_t at = 0; at < info->size; at += DECOY_LINE_LENGTH)
        if (!bytes_find(bytes + at, DECOY_LINE_LENGTH,
                        str_format("%s%s", TOKEN_PREFIX, journal->id)))
            return 0;
    return 1;
}

static int is_dead_socket(const Made *made, const OsFileInfo *info) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (info->kind != OS_SOCKET || info->inode != made->inode)
        return 0;
    int result = os_dial((OsAddress){OS_UNIX, made->path, 0}, OS_STREAM, 0, &socket);
    return result == -ECONNREFUSED ? 1 : result;
}

static int is_ours(const Journal *journal, const Made *made, const OsFileInfo *info, bool is_live) {
    if (made->kind == MADE_NAMED)
        return str_contains(path_name(made->path), str_format("sandgauge-%s", journal->id));
    if (made->kind == MADE_FOLDER)
        return info->kind == OS_FOLDER;
    return made->kind == MADE_SOCKET ? is_dead_socket(made, info)
                                     : holds_only_our_lines(journal, made, info, is_live);
}

static void note(Cleaning *cleaning, const char *path, int result) {
    cleaning->has_failed |= result < 0 && result != -ENOENT;
    if (result == 0)
        LIST_ADD(cleaning->removed, path);
    else if (result != -ENOENT)
        LIST_ADD(cleaning->left, MSG("clean.failed", "path", path, "cause", os_error_text(result)));
}

enum { NOT_OURS = 1 };

// In an arena of its own, since we may be cleaning up after a run that ran out of memory.
static int remove_if_ours(const Journal *journal, const Made *made, bool is_live) {
    Arena scratch = {0}, *outer = mem_use(&scratch);
    OsFileInfo info;
    int result = os_stat_link(made->path, &info);
    if (result == 0 && (result = is_ours(journal, made, &info, is_live)) == 0)
        result = NOT_OURS;
    else if (result > 0)
        result = made->kind == MADE_NAMED ? os_remove_tree(made->path)
                                          : os_remove(made->path, OS_NO_LINKS);
    mem_use(outer);
    mem_free(&scratch);
    return result;
}

// False if it is ours and still there.
static bool undo_one(const Journal *journal, const Made *made, bool is_live, Cleaning *cleaning) {
    int result = remove_if_ours(journal, made, is_live);
    if (result == NOT_OURS && made->inode)
        LIST_ADD(cleaning->left, MSG("clean.changed", "path", made->path));
    // Others have put things in the folder, or a link now stands on the way to it.
    if (result == NOT_OURS || result == -ENOTEMPTY || result == -EEXIST || result == -ENOTDIR ||
        result == -ELOOP)
        return true;
    note(cleaning, made->path, result);
    return result == 0 || result == -ENOENT;
}

// The journal goes last, and stays while anything in it does, so that a later run can go on.
static void undo(Journal *journal, bool is_live, Cleaning *cleaning) {
    bool is_done = true;
    for (size_t i = journal->made.count; i-- > 0;)
        is_done &= undo_one(journal, &journal->made.items[i], is_live, cleaning);
    Strings names = {0};
    os_list_folder(journal->folder, &names);
    EACH (name, names)
        if (!str_eq(*name, "journal"))
            os_remove_tree(path_join(journal->folder, *name));
    os_close(&journal->fd);
    if (is_done)
        note(cleaning, journal->folder, os_remove_tree(journal->folder));
}

void journal_undo(Journal *journal, Cleaning *cleaning) { undo(journal, true, cleaning); }

static void take_records(Journal *journal, const char *bytes, size_t start, size_t length) {
    for (size_t at = start; at < length; at += strlen(bytes + at) + 1) {
        const char *record = bytes + at, *path = str_after(strchr(record, ' '), " ");
        bool is_whole = at + strlen(record) < length;
        if (is_whole && path && path_is_absolute(path) && str_eq(path, path_normalize(path)) &&
            strchr("ndfs", *record))
            LIST_ADD(journal->made,
                     (Made){(MadeKind)*record, strtoull(record + 1, NULL, 10), path});
    }
}

void journal_undo_copy(const JournalCopy *copy) {
    Journal journal = {.id = copy->id};
    take_records(&journal, copy->records, 0, copy->length);
    for (size_t i = journal.made.count; i-- > 0;)
        remove_if_ours(&journal, &journal.made.items[i], false);
}

static bool read_records(Journal *journal) {
    Buf content = {0};
    if (os_read_all(journal->fd, JOURNAL_LIMIT, &content) < 0 ||
        (content.length > 0 && !str_eq(content.bytes, heading)))
        return false;
    take_records(journal, content.bytes, sizeof heading, content.length);
    return true;
}

int journal_sweep_one(Journal *journal, Cleaning *cleaning) {
    int result = os_open(journal_path(journal), OS_NO_LINKS, &journal->fd);
    if (result == -ENOENT && os_remove(journal->folder, OS_NO_LINKS) == 0)
        note(cleaning, journal->folder, 0);
    if (result == 0)
        result = os_lock(journal->fd, false);
    if (result == 0 && !read_records(journal))
        result = -EPROTO;
    if (result == 0)
        undo(journal, false, cleaning);
    os_close(&journal->fd);
    return result;
}

int journal_find_all(const char *parent, Journals *journals) {
    Strings names = {0};
    int result = os_list_folder(parent, &names);
    EACH (name, names) {
        const char *id = str_after(*name, stage_prefix), *folder = path_join(parent, *name);
        OsFileInfo info;
        if (id && strlen(id) == STAGE_ID_DIGITS &&
            strspn(id, "0123456789abcdef") == STAGE_ID_DIGITS && os_stat_link(folder, &info) == 0 &&
            info.kind == OS_FOLDER && info.is_mine)
            LIST_ADD(*journals, (Journal){folder, id, OS_NO_FD});
    }
    return result;
}

int journal_sweep(const char *parent, Cleaning *cleaning) {
    Journals journals = {0};
    int result = journal_find_all(parent, &journals);
    EACH (journal, journals)
        journal_sweep_one(journal, cleaning);
    return result;
}
