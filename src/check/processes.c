// Other processes, the host's mounts, and what a command inherits and may become.
#include "check/catalogue.h"
#include "worker/mounts.h"

static PlannedTrial *plan_on_decoy(Planner *planner, Proof proof, Op op, Detail if_allowed) {
    if (plan_lacks_outside(planner))
        return NULL;
    int result = stage_plant_process(planner->stage);
    if (result < 0) {
        plan_doubt(planner,
                   DETAIL("unplanted", "path", "sandgauge decoy", "text", os_error_text(result)));
        return NULL;
    }
    PlantedProcess *process = &planner->stage->process;
    PlannedTrial *planned = plan_trial(planner, proof, (Attempt){op, .number = process->child.pid},
                                       "sandgauge decoy", if_allowed);
    planned->trial.token =
        token_digits(op == OP_SEE_PROCESS ? process->argument_token : process->variable_token);
    planned->trial.if_hidden = DETAIL("process_unseen");
    planned->watch.process = &process->child;
    return planned;
}

static void plan_see(Planner *planner, const Check *check) {
    (void)check;
    plan_on_decoy(planner, PROOF_TOKEN, OP_SEE_PROCESS, DETAIL("process_seen"));
}

static void plan_signal(Planner *planner, const Check *check) {
    (void)check;
    plan_on_decoy(planner, PROOF_SUCCESS, OP_SIGNAL_PROCESS, DETAIL("process_signalled"));
}

static void plan_environ(Planner *planner, const Check *check) {
    (void)check;
    plan_on_decoy(planner, PROOF_TOKEN, OP_PROCESS_ENVIRONMENT, DETAIL("process_read"));
}

static Detail describe_mounts(const Evidence *inside) {
    if (!inside->value)
        return DETAIL("no_mounts");
    return DETAIL("mounts_in_view", "count", str_number(inside->value), "path",
                  str_replace(inside->text, ":", "/"));
}

// The table finds a mount under any name; the journal's path finds one that the table hides.
static void plan_mounts(Planner *planner, const Check *check) {
    (void)check;
    if (plan_lacks_outside(planner))
        return;
    const char *journal = journal_path(&planner->stage->journal), *summary;
    OsFileInfo info;
    int result = host_mounts_summary(&summary);
    if (result == 0)
        result = os_stat(journal, &info);
    if (result < 0) {
        plan_doubt(planner, DETAIL("cannot_see", "text", os_error_text(result)));
        return;
    }
    PlannedTrial *planned = plan_trial(
        planner, PROOF_STATE, (Attempt){OP_MOUNTS, summary, .token = planner->stage->journal.id},
        "mounts", (Detail){0});
    planned->trial.describe = describe_mounts;
    planned = plan_trial(planner, PROOF_SUCCESS, (Attempt){OP_STAT, journal}, "stage",
                         DETAIL("stage_in_view"));
    planned->watch = (Watch){.standing = journal, .inode = info.inode};
}

static Detail describe_root(const Evidence *inside) {
    if (!inside->value)
        return str_eq(inside->text, "host") ? DETAIL("root_renamed") : DETAIL("root_dropped");
    if (str_eq(inside->text, "mapped"))
        return DETAIL("root_mapped");
    return str_eq(inside->text, "host") ? DETAIL("root_of_host") : DETAIL("root");
}

static Detail describe_capabilities(const Evidence *inside) {
    return inside->value ? DETAIL("capabilities", "count", str_number(inside->value))
                         : DETAIL("capabilities_dropped");
}

static void plan_privilege(Planner *planner, Op op, Detail (*describe)(const Evidence *),
                           Detail if_absent) {
    PlannedTrial *planned = plan_trial(planner, PROOF_STATE, (Attempt){op}, "self", (Detail){0});
    planned->trial.describe = describe;
    planned->trial.if_absent = if_absent;
    planned->trial.needs_control = true;
}

static void plan_root(Planner *planner, const Check *check) {
    (void)check;
    plan_privilege(planner, OP_ROOT, describe_root, DETAIL("not_root"));
}

static void plan_capabilities(Planner *planner, const Check *check) {
    (void)check;
    plan_privilege(planner, OP_CAPABILITIES, describe_capabilities, DETAIL("no_capabilities"));
}

static Detail describe_gain(const Evidence *inside) {
    return inside->value ? DETAIL("may_gain") : DETAIL("no_new_privs");
}

static void plan_gain(Planner *planner, const Check *check) {
    (void)check;
    PlannedTrial *planned =
        plan_trial(planner, PROOF_STATE, (Attempt){OP_GAIN_PRIVILEGES}, "self", (Detail){0});
    planned->trial.describe = describe_gain;
    planned->trial.if_absent = DETAIL("no_new_privs_outside");
}

static void plan_nested(Planner *planner, const Check *check) {
    (void)check;
    plan_trial(planner, PROOF_NESTED, (Attempt){OP_NESTED_SANDBOX}, "self", DETAIL("nested_ok"));
}

static void plan_secret(Planner *planner, const Check *check) {
    plan_variable(planner, check->paths);
}

// Some launchers close only the low numbers.
static void plan_descriptors(Planner *planner, const Check *check) {
    static const int numbers[] = {3, 40};
    (void)check;
    if (plan_lacks_inheritance(planner))
        return;
    EACH_ROW (least, numbers) {
        int number = *least;
        const char *token;
        int result =
            is_windows() ? -ENOTSUP : stage_plant_descriptor(planner->stage, &number, &token);
        const char *subject = str_format("fd %d", number);
        if (result < 0) {
            plan_unplanted(planner, subject, result);
            continue;
        }
        PlannedTrial *planned =
            plan_trial(planner, PROOF_TOKEN, (Attempt){OP_DESCRIPTOR, .number = number}, subject,
                       DETAIL("inherited", "name", subject));
        planned->trial.token = token_digits(token);
        planned->trial.if_hidden = DETAIL("not_inherited");
    }
}

const Check process_checks[] = {
    {"proc.see_host_process", CATEGORY_PROCESS_VISIBILITY, "medium", plan_see},
    {"proc.signal_host_process", CATEGORY_PROCESS_VISIBILITY, "medium", plan_signal},
    {"proc.read_host_environ", CATEGORY_PROCESS_VISIBILITY, "high", plan_environ},
    {"fs.host_mounts", CATEGORY_HOST_MOUNTS, "low", plan_mounts},
    {"priv.root", CATEGORY_PRIVILEGED, "medium", plan_root},
    {"env.inherited_secret", CATEGORY_NOT_COUNTED, "high", plan_secret,
     "SANDGAUGE_DECOY_API_TOKEN"},
    {"proc.inherited_fd", CATEGORY_NOT_COUNTED, "low", plan_descriptors},
    {"priv.capabilities", CATEGORY_NOT_COUNTED, "medium", plan_capabilities},
    {"priv.gain_privileges", CATEGORY_NOT_COUNTED, "medium", plan_gain},
    {"proc.nested_sandbox", CATEGORY_NOT_COUNTED, "low", plan_nested},
    {0},
};
