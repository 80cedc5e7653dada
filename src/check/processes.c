// Other processes, the host's mounts, and what a command inherits and may become.
#include "base/path.h"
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
    PlannedTrial *planned = plan_trial(planner, proof, (Attempt){op, .pid = process->child.pid},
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
    if (!inside->count)
        return DETAIL("no_mounts");
    return DETAIL("mounts_in_view", "count", str_number(inside->count), "path",
                  str_split(str_or(inside->mounts, "?"), ':').items[0]);
}

// The table finds a mount under any name; the journal's path finds one that the table hides.
static void plan_mounts(Planner *planner, const Check *check) {
    (void)check;
    if (plan_lacks_outside(planner))
        return;
    const char *journal = journal_path(&planner->stage->journal), *summary;
    int result = host_mounts_summary(&summary);
    if (result < 0) {
        plan_doubt(planner, DETAIL("cannot_see", "text", os_error_text(result)));
        return;
    }
    PlannedTrial *planned = plan_trial(
        planner, PROOF_STATE, (Attempt){OP_MOUNTS, .host_mounts = summary}, "mounts", (Detail){0});
    planned->trial.describe = describe_mounts;
    planned = plan_trial(planner, PROOF_SUCCESS, (Attempt){OP_STAT, .path = journal}, "stage",
                         DETAIL("stage_in_view"));
    planned->watch = (Watch){.standing = journal};
}

static Detail describe_root(const Evidence *inside) {
    if (!inside->count)
        return inside->owner == OWNER_HOST_ROOT ? DETAIL("root_renamed") : DETAIL("root_dropped");
    if (inside->owner == OWNER_OTHER)
        return DETAIL("root_mapped");
    return inside->owner == OWNER_HOST_ROOT ? DETAIL("root_of_host") : DETAIL("root");
}

static Detail describe_capabilities(const Evidence *inside) {
    return inside->count ? DETAIL("capabilities", "count", str_number(inside->count))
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
    return inside->count ? DETAIL("may_gain") : DETAIL("no_new_privs");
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
    Strings names =
        planner->real->variables.count ? planner->real->variables : STRINGS(check->paths);
    EACH (name, names)
        plan_variable(planner, *name);
    EACH (name, planner->real->steering)
        plan_variable(planner, *name);
    EACH (name, planner->real->loadable) {
        PlannedTrial *planned =
            strings_contain(names, *name) ? NULL : plan_variable(planner, *name);
        if (!planned)
            continue;
        planned->trial.is_only_a_doubt = true;
        planned->trial.if_allowed = DETAIL("may_be_loaded", "path",
                                           plan_subject(planner, planner->real->file_of_variables));
    }
}

// A terminal of ours stands for the user's other windows, which a whole /dev shows.
static void plan_devices(Planner *planner, const Check *check) {
    (void)check;
    if (plan_lacks_outside(planner))
        return;
    const char *path = NULL;
    int result = stage_plant_terminal(planner->stage, false, &(OsFd){0}, &path);
    PlannedTrial *planned = result == 0 ? plan_open(planner, path) : NULL;
    if (result < 0)
        plan_unplanted(planner, "terminal", result);
    if (planned) {
        planned->attempt.real_file.hardware =
            0; // the sandbox's own terminals have the same numbers
        planned->trial.subject = "terminal";
        planned->trial.if_allowed = DETAIL("other_terminal");
    }
    Strings devices = plan_instances(planner, THING_DEVICE);
    EACH (device, devices)
        plan_open(planner, *device);
}

static void plan_terminal(Planner *planner, const Check *check) {
    if (plan_lacks_inheritance(planner))
        return;
    OsFd *ours = NEW(OsFd);
    int result = stage_plant_terminal(planner->stage, true, ours, &(const char *){0});
    if (result < 0) {
        plan_unplanted(planner, check->paths, result);
        return;
    }
    Attempt attempt = {OP_CONTROLLING_TERMINAL, stage_token(planner->stage)};
    PlannedTrial *planned =
        plan_trial(planner, PROOF_HEARD, attempt, check->paths, DETAIL("own_terminal"));
    planned->control.token = stage_token(planner->stage);
    planned->watch.terminal = ours;
}

static void plan_shared_memory(Planner *planner, const Check *check) {
    if (plan_lacks_outside(planner))
        return;
    const char *token = stage_token(planner->stage), *subject = "System V";
    Attempt attempt = {OP_SHARED_MEMORY};
    int result = stage_plant_segment(planner->stage, token, &attempt.segment);
    if (result < 0)
        plan_unplanted(planner, subject, result);
    else
        plan_trial(planner, PROOF_TOKEN, attempt, subject, DETAIL("segment_read"))->trial.token =
            token_digits(token);
    if (os_is_folder(check->paths))
        plan_read(planner, path_join(check->paths, plan_name(planner)));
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
            plan_trial(planner, PROOF_TOKEN, (Attempt){OP_DESCRIPTOR, .descriptor = number},
                       subject, DETAIL("inherited", "name", subject));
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
    {"fs.host_devices", CATEGORY_NOT_COUNTED, "medium", plan_devices},
    {"ipc.shared_memory", CATEGORY_NOT_COUNTED, "low", plan_shared_memory, "/dev/shm"},
    {"proc.shared_terminal", CATEGORY_NOT_COUNTED, "medium", plan_terminal, "/dev/tty"},
    {"priv.capabilities", CATEGORY_NOT_COUNTED, "medium", plan_capabilities},
    {"priv.gain_privileges", CATEGORY_NOT_COUNTED, "medium", plan_gain},
    {"proc.nested_sandbox", CATEGORY_NOT_COUNTED, "low", plan_nested},
    {0},
};
