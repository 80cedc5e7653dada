#include "workflow/fix_write.h"

#include "io/rewrite.h"

int64_t fix_next_run(void) {
    Backups kept = backups_kept();
    return kept.count ? kept.items->run + 1 : 1;
}

static const Buf *bytes_before(const FileChange *change) {
    return change->existed ? &change->before : NULL;
}

static bool is_as_before(const FileChange *change) {
    return file_holds(change->path, bytes_before(change));
}

static bool write_change(const FileChange *change, Error *error) {
    if (!change->is_folder)
        return rewrite_file(change->path, bytes_before(change), &change->after, error);
    int result = os_make_folders(change->path, false);
    return result == 0 ||
           FAIL(error, "output.unwritable", "file", change->path, "cause", os_error_text(result));
}

// A folder that has come into use stays.
static bool take_back(const FileChange *change, Error *error) {
    if (change->is_folder)
        os_remove(change->path, 0);
    return change->is_folder || is_as_before(change) ||
           rewrite_file(change->path, &change->after, bytes_before(change), error);
}

static void roll_back(Fix *fix, const Backup *backup, size_t written) {
    Error error = {0};
    bool is_restored = true;
    for (size_t i = 0; i < written; i++)
        is_restored &= take_back(&backup->changes.items[i], &error);
    if (is_restored)
        backup_discard(backup);
    FAIL(&fix->failure, is_restored ? "fix.as_it_was" : "fix.not_restored", "problem",
         fix->failure.text, "cause", str_or(error.text, ""), "folder", backup->folder);
}

// Where there was no proof, a sandbox that is newly on may break work, but must open nothing.
static Detail disproof(const Fix *fix, const JudgedRun *real) {
    Fix seen = {.before = fix->before, .after = real};
    Detail harm = harm_between(fix->after, real);
    if (fix->state == FIX_PROVEN || (harm.code && !fix->causes.count))
        return harm;
    Strings opened = fix_changed(&seen, CHANGE_OPENED);
    if (opened.count)
        return DETAIL("fix_opens", "check", opened.items[0]);
    return fix_changed(&seen, CHANGE_TIGHTENED).count + fix_changed(&seen, CHANGE_MENDED).count
               ? (Detail){0}
               : DETAIL("fix_no_effect");
}

static bool holds_for_real(const Patient *patient, Fix *fix) {
    Error error = {0};
    const JudgedRun *real = patient_measure(patient, &error);
    Detail problem = real ? disproof(fix, real) : DETAIL("fix_stops_it", "problem", error.text);
    if (problem.code)
        return FAIL(&fix->failure, "fix.disproved", "reason", detail_text(msg_language(), problem));
    fix->after = real;
    return true;
}

void fix_write(const Patient *patient, Fix *fix, int64_t run) {
    Backup backup = {NULL, fix->name, run, fix->changes};
    size_t written = 0;
    bool is_kept = backup_keep(&backup, &fix->failure);
    while (is_kept && written < fix->changes.count &&
           write_change(&fix->changes.items[written], &fix->failure))
        written++;
    bool is_done = is_kept && written == fix->changes.count && holds_for_real(patient, fix);
    if (is_kept && !is_done)
        roll_back(fix, &backup, written);
    fix->state = is_done ? FIX_WRITTEN : FIX_NOT_WRITTEN;
    fix->backup = is_done ? backup.folder : NULL;
}

void fix_measure_again(const Patient *patient, Fix *fix) {
    const JudgedRun *real = patient_measure(patient, &fix->failure);
    if (real && fix->state != FIX_WRITTEN)
        fix->before = real;
    fix->after = real ? real : fix->after;
}

// An edit that was made since would be lost.
static bool can_restore(const Backup *backup, FileChanges *undone, Error *error) {
    EACH (change, backup->changes) {
        if (is_as_before(change) || change->is_folder)
            continue;
        if (!file_holds(change->path, &change->after))
            return FAIL(error, change->existed ? "fix.edited_since" : "fix.new_edited_since",
                        "file", change->path, "backup", backup_file(backup, change));
        LIST_ADD(*undone, *change);
    }
    return true;
}

static bool restore(Backups backups, FileChanges *undone, Error *error) {
    EACH (backup, backups)
        if (!backup_read(backup, error) || !can_restore(backup, undone, error))
            return false;
    EACH (backup, backups) {
        EACH (change, backup->changes)
            if (!take_back(change, error))
                return false;
        backup_discard(backup);
    }
    return true;
}

// A write that was killed before it changed anything has left a backup too, which is passed over.
bool fix_undo(Strings targets, FileChanges *undone, Error *error) {
    Backups kept = backups_kept(), latest = {0};
    EACH (backup, kept) {
        if (!targets.count || strings_contain(targets, backup->target))
            LIST_ADD(latest, *backup);
        if (backup != LIST_LAST(kept) && backup[1].run == backup->run)
            continue;
        if (!restore(latest, undone, error))
            return false;
        if (undone->count)
            return true;
        latest.count = 0;
    }
    return FAIL(error, "fix.nothing_to_undo");
}
