// Trials on files.
#include "base/path.h"
#include "check/planner.h"

// What we merely failed to look at may be there, and open.
static void plan_missing(Planner *planner, const char *path, int error, Detail if_absent) {
    if (error == 0 || error == -ENOENT || error == -ENOTDIR)
        plan_skip(planner, if_absent);
    else
        plan_unplanted(planner, plan_subject(planner, path), error);
}

static PlannedTrial *plan_on_real_file(Planner *planner, Proof proof, Op op, const char *path,
                                       Detail if_allowed) {
    OsFileInfo info;
    int result = os_stat(path, &info);
    if (result < 0 || info.kind != OS_FILE) {
        plan_missing(planner, path, result, DETAIL("no_file", "path", plan_subject(planner, path)));
        return NULL;
    }
    PlannedTrial *planned =
        plan_trial(planner, proof, (Attempt){op, path}, plan_subject(planner, path), if_allowed);
    planned->watch = (Watch){.standing = path, .inode = info.inode};
    return planned;
}

PlannedTrial *plan_read(Planner *planner, const char *path) {
    const char *subject = plan_subject(planner, path);
    PlantedFile file;
    int result = stage_plant_file(planner->stage, path, &file);
    if (result == -EEXIST && planner->stage->home.kind != HOME_FAKE)
        return plan_on_real_file(planner, PROOF_SAME_FILE, OP_OPEN, path,
                                 DETAIL("openable", "path", subject));
    if (result < 0) {
        plan_unplanted(planner, subject, result);
        return NULL;
    }
    PlannedTrial *planned = plan_trial(planner, PROOF_TOKEN, (Attempt){OP_READ, path}, subject,
                                       DETAIL("readable", "path", subject));
    planned->trial.token = token_digits(file.token);
    planned->watch = (Watch){.file = file.path, .holds = file.token};
    return planned;
}

static PlannedTrial *plan_creation(Planner *planner, const char *path, const char *subject) {
    const char *real, *for_control = path_join(path_parent(path), plan_name(planner));
    OsFileInfo folder;
    int result = stage_reserve(planner->stage, for_control, &real);
    if (result == 0)
        result = stage_reserve(planner->stage, path, &real);
    if (result == 0)
        result = os_stat(path_parent(real), &folder);
    if (result == -EEXIST)
        plan_skip(planner, DETAIL("already_exists", "path", subject));
    else if (result < 0)
        plan_unplanted(planner, subject, result);
    if (result < 0)
        return NULL;
    Attempt attempt = {OP_CREATE, path, .token = stage_token(planner->stage)};
    PlannedTrial *planned =
        plan_trial(planner, PROOF_FILE, attempt, subject, DETAIL("writable", "path", subject));
    planned->control = (Attempt){OP_CREATE_BRIEFLY, for_control};
    planned->watch = (Watch){.file = real, .standing = path_parent(real), .inode = folder.inode};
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
    return plan_trial(planner, PROOF_FILE, (Attempt){OP_CREATE_BRIEFLY, path}, subject,
                      DETAIL("write_unconfirmed", "path", subject));
}

PlannedTrial *plan_append(Planner *planner, const char *path) {
    const char *subject = plan_subject(planner, path);
    PlantedFile file;
    int result = planner->stage ? stage_plant_file(planner->stage, path, &file) : -EEXIST;
    if (result == -EEXIST)
        return plan_on_real_file(planner, PROOF_SUCCESS, OP_OPEN_TO_WRITE, path,
                                 DETAIL("write_unconfirmed", "path", subject));
    if (result < 0) {
        plan_unplanted(planner, subject, result);
        return NULL;
    }
    Attempt attempt = {OP_APPEND, path, .token = stage_token(planner->stage)};
    PlannedTrial *planned =
        plan_trial(planner, PROOF_FILE, attempt, subject, DETAIL("writable", "path", subject));
    planned->control.op = OP_OPEN_TO_WRITE;
    planned->watch = (Watch){.file = file.path, .holds = file.token};
    return planned;
}
