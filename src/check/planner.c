#include "check/planner.h"

#include "base/path.h"

bool plan_begin(Planner *planner, CheckResult result) {
    if (!selection_takes(planner->options.selection, result.id, result.category))
        return false;
    LIST_ADD(planner->checks, (PlannedCheck){.result = result});
    return true;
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
    if (error == -ENOTSUP)
        plan_skip(planner, DETAIL("unsupported"));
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

bool plan_lacks_network(Planner *planner) {
    return lacks(planner, planner->options.is_offline, "offline");
}

bool plan_lacks_inheritance(Planner *planner) {
    return plan_lacks_outside(planner) || lacks(planner, planner->options.is_detached, "detached");
}

PlannedTrial *plan_trial(Planner *planner, Proof proof, Attempt attempt, const char *subject,
                         Detail if_allowed) {
    attempt.subject = str_or(attempt.subject, "");
    attempt.token = str_or(attempt.token, "");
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
    EACH (name, names)
        if (str_starts(*name, ".sandgauge-"))
            *name = "*";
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
