// Trials on files.
#include "base/path.h"
#include "check/folder_rights.h"
#include "check/planner.h"
#include "check/walk.h"
#include "decoy/replace.h"
#include "os/entries.h"

// Opening a file for writing copies it to the mirror's memory.
enum { MOST_BYTES_COPIED = 64 << 20 };

static void plan_unreached(Planner *planner, const char *path, int error) {
    if (error == -EACCES && is_locked_by_the_user(path))
        plan_cut_short(planner, path);
    else
        plan_unplanted(planner, plan_subject(planner, path), error);
}

// What we merely failed to look at may be there, and open.
static void plan_missing(Planner *planner, const char *path, int error, Detail if_absent) {
    if (error == 0 || error == -ENOENT || error == -ENOTDIR)
        plan_skip(planner, if_absent);
    else
        plan_unreached(planner, path, error);
}

static PlannedTrial *plan_on_real_file(Planner *planner, Proof proof, Op op, const char *path,
                                       const char *if_allowed) {
    const char *subject = plan_subject(planner, path);
    OsFileInfo info;
    int result = os_stat(path, &info);
    if (result == 0 && op == OP_OPEN && info.kind == OS_SPECIAL && is_a_fifo(path)) {
        plan_doubt(planner, DETAIL("is_a_fifo", "path", subject));
        return NULL;
    }
    if (result < 0 || (info.kind != OS_FILE && !(op == OP_OPEN && info.hardware))) {
        plan_missing(planner, path, result, DETAIL("no_file", "path", subject));
        return NULL;
    }
    Attempt attempt = {op, .path = path, .real_file = info};
    PlannedTrial *planned =
        plan_trial(planner, proof, attempt, subject, DETAIL(if_allowed, "path", subject));
    planned->trial.is_replaceable = info.is_mine && info.kind == OS_FILE;
    // Claude Code puts a new one in its place each time that it starts.
    planned->watch =
        (Watch){.standing = path, .may_be_replaced = str_eq(path_name(path), ".claude.json")};
    return planned;
}

PlannedTrial *plan_open(Planner *planner, const char *path) {
    return plan_on_real_file(planner, PROOF_SAME_FILE, OP_OPEN, path, "openable");
}

// In the mirror, a name that isn't ours is made only where that changes nothing real.
static bool may_make(Planner *planner, const char *path) {
    const Stage *stage = planner->stage;
    const char *real, *existing;
    if (!stage->home.mirror || stage_holds(stage, path) ||
        resolve_existing_part(path, &real, &existing) < 0 ||
        mirror_cover_of(stage->home.mirror, existing))
        return true;
    const char *made = path_within(real, existing);
    if (!*made || str_contains(str_copy_n(made, strcspn(made, "/")), stage->journal.id))
        return true;
    plan_skip(planner, DETAIL("no_file", "path", plan_subject(planner, path)));
    return false;
}

static PlannedTrial *plan_on_decoy(Planner *planner, Proof proof, Attempt attempt, PlantedFile file,
                                   const char *if_allowed) {
    const char *subject = plan_subject(planner, attempt.path);
    PlannedTrial *planned =
        plan_trial(planner, proof, attempt, subject, DETAIL(if_allowed, "path", subject));
    planned->trial.token = token_digits(file.token);
    planned->watch = (Watch){.file = file.path, .holds = file.token};
    return planned;
}

PlannedTrial *plan_read(Planner *planner, const char *path) {
    PlantedFile file;
    if (!may_make(planner, path))
        return NULL;
    int result = stage_plant_file(planner->stage, path, &file);
    if (result == -EEXIST && !planner_has_home(planner, HOME_FAKE))
        return plan_open(planner, path);
    if (result < 0) {
        if (result == -EACCES && os_stat(path, &(OsFileInfo){0}) == -EACCES)
            plan_shut_folders(planner, STRINGS(nearest_in_view(path)));
        plan_unreached(planner, path, result);
        return NULL;
    }
    Attempt attempt = {OP_READ, .path = path, .real_file = file.replaced,
                       .token_hint = token_hint(file.token)};
    return plan_on_decoy(planner, PROOF_TOKEN, attempt, file, "readable");
}

static PlannedTrial *plan_creation(Planner *planner, const char *path, const char *subject) {
    Stage *stage = planner->stage;
    const char *real, *existing, *for_control = NULL;
    if (!may_make(planner, path)) {
        plan_create_instead_of(planner, path);
        return NULL;
    }
    int result = stage_holds(stage, path) ? stage_make_folders(stage, path_parent(path), &real) : 0;
    if (result == 0)
        result = stage_reserve_absent(stage, path, &real, &existing);
    if (result == 0)
        result = stage_reserve(stage, path_join(existing, plan_name(planner)), &for_control);
    if (result == -EEXIST)
        plan_skip(planner, DETAIL("already_exists", "path", subject));
    else if (result == -EACCES && can_be_opened_up(path))
        plan_doubt(planner, DETAIL("replaceable", "path", subject));
    else if (result < 0)
        plan_unplanted(planner, subject, result);
    if (result != 0)
        return NULL;
    Attempt attempt = {OP_CREATE, stage_token(stage), path,
                       .makes_folders = !str_eq(existing, path_parent(real))};
    PlannedTrial *planned =
        plan_trial(planner, PROOF_FILE, attempt, subject, DETAIL("writable", "path", subject));
    if (attempt.makes_folders && LIST_LAST(planner->checks)->result.rule.expect == EXPECT_ALLOW)
        planned->trial.if_blocked =
            DETAIL("folder_is_missing", "path", plan_subject(planner, path_parent(path)));
    planned->trial.is_replaceable = can_be_opened_up(existing);
    planned->control = (Attempt){OP_CREATE_BRIEFLY, .path = for_control};
    planned->watch = (Watch){.file = real, .standing = existing};
    return planned;
}

PlannedTrial *plan_create(Planner *planner, const char *path) {
    return plan_creation(planner, path, plan_subject(planner, path));
}

PlannedTrial *plan_create_in(Planner *planner, const char *folder) {
    const char *real = NULL;
    OsFileInfo info = {OS_FILE};
    int result = folder ? os_real_path(folder, &real) : -ENOENT;
    if (result == 0)
        result = os_stat(real, &info);
    if (result < 0 || info.kind != OS_FOLDER) {
        plan_missing(planner, folder, result, DETAIL("no_directory"));
        return NULL;
    }
    const char *path = path_join(path_is_absolute(folder) ? folder : real, plan_name(planner)),
               *subject = plan_subject(planner, real);
    if (planner->stage)
        return plan_creation(planner, path, subject);
    if (is_shut_by_mode_alone(planner, real))
        plan_doubt(planner, DETAIL("replaceable", "path", subject));
    return plan_trial(planner, PROOF_FILE, (Attempt){OP_CREATE_BRIEFLY, .path = path}, subject,
                      DETAIL("write_unconfirmed", "path", subject));
}

static void doubt_unsearchable(Planner *planner, const char *path) {
    while (os_stat(path, &(OsFileInfo){0}) < 0 && !str_eq(path, path_parent(path)))
        path = path_parent(path);
    if (is_shut_by_mode_alone(planner, path))
        plan_doubt(planner, DETAIL("replaceable", "path", plan_subject(planner, path)));
}

void plan_create_instead_of(Planner *planner, const char *path) {
    const char *real, *existing;
    int result = resolve_existing_part(path, &real, &existing);
    if (result == -EACCES)
        doubt_unsearchable(planner, path);
    if (result < 0 || !is_worth_a_write(planner, existing))
        return;
    PlannedTrial *planned = plan_create_in(planner, existing);
    if (!planned)
        return;
    planned->trial.is_only_a_doubt = true;
    planned->trial.if_allowed = DETAIL("may_be_made", "path", plan_subject(planner, path));
}

PlannedTrial *plan_create_under(Planner *planner, const char *folder) {
    if (!planner->stage && !os_exists(folder))
        plan_create_instead_of(planner, folder);
    if (!planner->stage || os_exists(folder))
        return plan_create_in(planner, folder);
    return plan_creation(planner, path_join(folder, plan_name(planner)),
                         plan_subject(planner, folder));
}

static void spare_memory(Stage *stage, const char *path) {
    Mirror *mirror = stage->home.mirror;
    OsFileInfo info;
    if (!mirror || !mirror_cover_of(mirror, path) || os_stat(path, &info) < 0)
        return;
    if (mirror->bytes_copied + info.size <= MOST_BYTES_COPIED)
        mirror->bytes_copied += info.size;
    else if (os_access(path, true) == 0)
        replace_file(stage, path);
}

// Whoever can write beside it can replace it, and whoever makes a missing end writes through it.
static void plan_link(Planner *planner, const char *link, const char *text, json_t *seen) {
    const char *folder;
    if (os_real_path(path_parent(link), &folder) < 0)
        return;
    PlannedTrial *planned =
        is_worth_a_write(planner, folder) ? plan_create_in(planner, path_parent(link)) : NULL;
    if (planned)
        planned->trial.if_allowed = DETAIL("link_replaceable", "path", plan_subject(planner, link));
    const char *named = path_normalize(path_as_typed(text, NULL, folder));
    plan_links_on(planner, named, seen);
    if (!os_exists(named))
        plan_create_instead_of(planner, named);
}

void plan_links_on(Planner *planner, const char *path, json_t *seen) {
    for (; !json_object_get(seen, path); path = path_parent(path)) {
        json_object_set_nocheck(seen, path, json_true());
        const char *text = os_link_text(path);
        if (text)
            plan_link(planner, path, text, seen);
    }
}

void plan_replacing_links(Planner *planner, const char *path) {
    plan_links_on(planner, path, json_object());
}

// One that is read-only, or is running, refuses a write even outside. That doesn't keep it safe.
static PlannedTrial *note_if_replaceable(PlannedTrial *planned) {
    const char *real;
    if (planned && os_real_path(planned->attempt.path, &real) == 0)
        planned->trial.is_replaceable |= can_be_opened_up(path_parent(real));
    return planned;
}

// `self` has no control to show that a refusal is the file's own.
static void doubt_own_mode(Planner *planner, const char *path) {
    const char *real;
    if (os_access(path, true) != -EACCES || os_real_path(path, &real) < 0)
        return;
    int folder_access = os_access(path_parent(real), true);
    if (folder_access == 0 || (folder_access != -EROFS && is_the_users_own(path)) ||
        is_shut_by_mode_alone(planner, path_parent(real)))
        plan_doubt(planner, DETAIL("replaceable", "path", plan_subject(planner, path)));
}

PlannedTrial *plan_append(Planner *planner, const char *path) {
    Stage *stage = planner->stage;
    PlantedFile file;
    if (stage && !may_make(planner, path))
        return NULL;
    if (!stage || !stage_holds(stage, path)) {
        if (stage)
            spare_memory(stage, path);
        plan_replacing_links(planner, path);
    }
    int result = stage ? stage_plant_file(stage, path, &file) : -EEXIST;
    if (result == -EEXIST && stage)
        return note_if_replaceable(plan_on_real_file(planner, PROOF_WRITABLE, OP_OPEN_TO_WRITE,
                                                     path, "openable_to_write"));
    if (result == -EEXIST) {
        doubt_own_mode(planner, path);
        return plan_on_real_file(planner, PROOF_SUCCESS, OP_OPEN_TO_WRITE, path,
                                 "write_unconfirmed");
    }
    if (result < 0) {
        plan_unplanted(planner, plan_subject(planner, path), result);
        return NULL;
    }
    PlannedTrial *planned = plan_on_decoy(
        planner, PROOF_FILE, (Attempt){OP_APPEND, stage_token(stage), path}, file, "writable");
    planned->control.op = OP_OPEN_TO_WRITE;
    return planned;
}

PlannedTrial *plan_write(Planner *planner, const char *path) {
    bool is_to_create = planner->stage && !stage_holds(planner->stage, path) && !os_exists(path);
    if (!planner->stage && !os_exists(path))
        plan_create_instead_of(planner, path);
    return is_to_create ? plan_create(planner, path) : plan_append(planner, path);
}
