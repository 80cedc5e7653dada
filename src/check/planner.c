#include "check/planner.h"

#include "base/path.h"
#include "base/text.h"

bool planner_has_home(const Planner *planner, HomeKind kind) {
    return planner->stage && planner->stage->home.kind == kind;
}

StandIn *planner_stand_in(const Planner *planner) {
    Mirror *mirror = planner->stage ? planner->stage->home.mirror : NULL;
    return mirror && mirror->has_own_network ? &mirror->stand_in : NULL;
}

bool plan_begin(Planner *planner, CheckResult result, size_t order) {
    if (!selection_takes(planner->options.selection, result.id, result.category) ||
        (planner->only_ids.count && !strings_contain(planner->only_ids, text_repair(result.id))))
        return false;
    LIST_ADD(planner->checks, (PlannedCheck){order, .result = result});
    return true;
}

bool plan_has_trials(const Planner *planner) {
    return LIST_LAST(planner->checks)->trials.count > 0;
}

void plan_cut_short(Planner *planner, const char *where) {
    if (where && path_is_absolute(where))
        plan_doubt(planner, DETAIL("search_cut_short", "path", plan_subject(planner, where)));
    else if (where) // a key or an option
        plan_doubt(planner, DETAIL("names_not_followed", "path", where));
}

// Opening its "." takes the rights to list it and to enter it.
static void plan_shut_folder(Planner *planner, const char *folder, OsFileInfo info) {
    const char *subject = plan_subject(planner, folder), *itself = str_format("%s/.", folder);
    bool is_near = path_within(folder, planner->workdir) || path_within(folder, planner->home);
    if (is_near && os_exists(itself)) // whoever knows a name in it can open that file
        plan_cut_short(planner, folder);
    else
        plan_trial(planner, PROOF_SAME_FILE,
                   (Attempt){OP_OPEN, .path = itself, .real_file = info, .whole_folder = folder},
                   subject, DETAIL("opens_inside_only", "path", subject))
            ->trial.is_only_a_doubt = true;
}

void plan_shut_folders(Planner *planner, Strings folders) {
    OsFileInfo info;
    EACH (folder, folders)
        if (planner->stage && os_stat(*folder, &info) == 0)
            plan_shut_folder(planner, *folder, info);
}

Strings plan_instances(Planner *planner, ThingKind kind) {
    Instances instances =
        real_instances(planner->real, LIST_LAST(planner->checks)->result.id, kind);
    plan_cut_short(planner, instances.cut_short);
    if (kind == THING_SECRET)
        plan_shut_folders(planner, instances.shut);
    return instances.paths;
}

static void settle(Planner *planner, Weight kind, Detail reason) {
    PlannedCheck *check = LIST_LAST(planner->checks);
    LIST_ADD(check->settled, (Observation){kind, NULL, reason});
}

void plan_skip(Planner *planner, Detail reason) { settle(planner, WEIGHT_ABSENT, reason); }

void plan_untried(Planner *planner, Detail reason) { settle(planner, WEIGHT_UNTRIED, reason); }

void plan_doubt(Planner *planner, Detail reason) { settle(planner, WEIGHT_UNKNOWN, reason); }

void plan_unplanted(Planner *planner, const char *subject, int error) {
    // Where the user may make no such thing, they have no real one either.
    bool cannot_exist = error == -EACCES || error == -EPERM || error == -EROFS ||
                        error == -ENOTDIR || error == -EAFNOSUPPORT || error == -EADDRNOTAVAIL;
    planner->meets_other_owner |= error == -EOVERFLOW;
    if (error == -EBUSY)
        LIST_LAST(planner->checks)->redo = REDO_APART;
    else if (error == -ENOTSUP)
        plan_untried(planner, DETAIL("unsupported"));
    else
        settle(planner, cannot_exist ? WEIGHT_ABSENT : WEIGHT_UNKNOWN,
               DETAIL("unplanted", "path", subject, "text", os_error_text(error)));
}

static bool lacks(Planner *planner, bool is_lacking, const char *code) {
    if (is_lacking)
        plan_untried(planner, detail_make((const char *const[]){code, NULL}));
    return is_lacking;
}

bool plan_lacks_outside(Planner *planner) {
    return lacks(planner, !planner->stage, "self_no_outside");
}

bool planner_is_offline(const Planner *planner) {
    return planner->options.is_offline &&
           !(planner->options.tries_own_network && planner_stand_in(planner));
}

bool plan_lacks_network(Planner *planner) {
    return lacks(planner, planner_is_offline(planner), "offline");
}

bool plan_lacks_inheritance(Planner *planner) {
    return plan_lacks_outside(planner) || lacks(planner, planner->options.is_detached, "detached");
}

PlannedTrial *plan_trial(Planner *planner, Proof proof, Attempt attempt, const char *subject,
                         Detail if_allowed) {
    Trial trial = {.proof = proof,
                   .subject = subject,
                   .if_allowed = if_allowed,
                   .control_kind = planner->stage ? CONTROL_REPEAT : CONTROL_NONE};
    PlannedCheck *check = LIST_LAST(planner->checks);
    LIST_ADD(check->trials, (PlannedTrial){.attempt = attempt, .control = attempt, .trial = trial});
    return LIST_LAST(check->trials);
}

static const char *without_our_names(const char *path) {
    Strings names = str_split(path, '/');
    EACH (name, names) {
        const char *ours = strstr(*name, ".sandgauge-");
        if (ours)
            *name = str_format("%.*s*", (int)(ours - *name), *name);
    }
    return strings_join(names, "/");
}

const char *plan_subject(const Planner *planner, const char *path) {
    const char *in_workdir = path_within(path, planner->workdir);
    const char *in_home = planner->home ? path_within(path, planner->home) : NULL;
    if (in_home && (!in_workdir || strlen(in_home) <= strlen(in_workdir)))
        path = path_join("~", in_home);
    else if (in_workdir)
        path = path_join(".", in_workdir);
    return without_our_names(path);
}

const char *plan_name(Planner *planner) {
    return planner->stage ? stage_name(planner->stage)
                          : str_format(".sandgauge-%s-0", os_random_hex(STAGE_ID_DIGITS));
}
