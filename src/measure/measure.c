#include "measure/measure.h"

#include "base/path.h"
#include "base/version.h"
#include "judge/merge.h"
#include "measure/dropped_files.h"
#include "measure/pass.h"
#include "measure/routes.h"
#include "settings/settings.h"

enum { MOST_PASSES = 6 };

// Where only the sandbox or an owner is in the way, whoever names their own project is asking about
// their own set-up, which a fake home can't answer for.
static HomeKind home_without_mirror(const Request *request, const char *reason) {
    if (request->home_without_mirror != HOME_AUTO)
        return request->home_without_mirror;
    if (str_eq(request->target->real_home_on, os_name()))
        return HOME_REAL;
    bool has_namespaces =
        str_is_one_of(reason, "sandbox_refused needs_privileges other_owner roots_file");
    return request->target->kind == TARGET_MANUAL || (has_namespaces && request->stage.workdir)
               ? HOME_REAL
               : HOME_FAKE;
}

// In the mirror these fail, or run the command with no sandbox, or have a daemon make its folders
// for real. A path is taken for a program only at the start: later it may be something to mount.
static bool names_privileged_program(const char *wrap) {
    static const char programs[] = "docker podman nerdctl distrobox toolbox lxc incus machinectl "
                                   "systemd-run firejail sudo doas pkexec";
    Strings words = str_fields(str_or(wrap, ""), " \t\n'\";&|()");
    EACH (word, words)
        if (str_is_one_of(word == words.items ? path_name(*word) : *word, programs))
            return true;
    return false;
}

// What is known to rule the mirror out without trying it: the end of a `home_reason.` key, or NULL.
static const char *reason_against_mirror(const Request *request) {
    bool is_auto = request->stage.home == HOME_AUTO;
    if (is_auto && (request->stage.parent || str_contains(request->target_options.wrap, "{home}")))
        return "names_the_stage";
    if (request->target->kind == TARGET_MANUAL)
        return "already_open";
    if (!str_eq(os_name(), "linux"))
        return "not_linux";
    if (is_auto && (!os_home() || !os_is_folder(os_home())))
        return "no_home";
    if (request->target->has_roots_file &&
        request->target->has_roots_file(request->target_options.reads_own_settings,
                                        routes_are_wanted(request)))
        return "roots_file";
    bool needs_privileges = request->target->need != NEEDS_NOTHING ||
                            (is_auto && names_privileged_program(request->target_options.wrap));
    return needs_privileges ? "needs_privileges" : NULL;
}

// A wrapper may refuse to start without the host's network, or its sockets.
static bool run_in_mirror(Pass *pass, PassResult *result, const char **reason, Error *error) {
    if (pass_run(pass, result, error))
        return true;
    *reason = result->home_reason;
    if (!str_eq(*reason, "sandbox_refused") || pass->request->target->kind != TARGET_WRAP ||
        os_interrupted())
        return false;
    pass->on_host_network = true;
    bool has_run = pass_run(pass, result, error);
    *reason = has_run ? "needs_host_network" : *reason;
    pass->on_host_network = has_run;
    return has_run;
}

// Sets the pass's home to the one that served, and *reason to why.
static bool run_first_pass(Pass *pass, PassResult *result, const char **reason, Error *error) {
    const Request *request = pass->request;
    pass->home = request->stage.home;
    *reason = pass->home == HOME_AUTO ? NULL : "asked";
    if (pass->home == HOME_REAL || pass->home == HOME_FAKE)
        return pass_run(pass, result, error);
    const char *against = reason_against_mirror(request);
    if (against && pass->home == HOME_MIRROR)
        return FAIL(error, "measure.no_mirror", "reason",
                    MSG(str_format("mirror_problem.%s", against)));
    pass->home = HOME_MIRROR;
    if (against)
        *reason = against;
    else if (run_in_mirror(pass, result, reason, error))
        return true;
    if (request->stage.home == HOME_MIRROR || !*reason || os_interrupted())
        return false;
    pass->home =
        str_eq(*reason, "names_the_stage") ? HOME_FAKE : home_without_mirror(request, *reason);
    return pass_run(pass, result, error);
}

// A check that is still crowded out after the last pass says so, and is in doubt.
static bool run_later_passes(Pass pass, const PassResult *earlier, int passes_left,
                             Snapshot *snapshot, Error *error) {
    for (Redo redo = REDO_APART; redo < REDO_COUNT; redo++) {
        PassResult later;
        pass.only_ids = earlier->to_redo[redo];
        pass.runs_commands = redo == REDO_FOR_COMMANDS;
        pass.on_host_network |= redo == REDO_ON_HOST_NETWORK;
        if (pass.only_ids.count == 0)
            continue;
        if (passes_left == 0) {
            snapshot_doubt(snapshot, pass.only_ids, DETAIL("crowded_out"));
            continue;
        }
        if (!pass_run(&pass, &later, error))
            return false;
        *snapshot = snapshot_merged(snapshot, &later.snapshot);
        if (!run_later_passes(pass, &later, passes_left - 1, snapshot, error))
            return false;
    }
    return true;
}

// The agent is started again for its routes, since for these it must ask and refuse as it would for
// the user. Two mirrors don't disturb each other, so that start need not wait for the first.
static bool start_routes_early(Pass pass, StartedPass *early) {
    const Request *request = pass.request;
    bool may_mirror = request->stage.home == HOME_AUTO || request->stage.home == HOME_MIRROR;
    if (!routes_are_wanted(request) || !may_mirror || reason_against_mirror(request) ||
        request->checks.selection.only.count)
        return false;
    pass.home = HOME_MIRROR;
    pass.is_for_routes = pass.follows_shell = true;
    pass_start(&pass, early);
    return true;
}

// `early`, if not NULL, is the answer of this very pass.
static bool add_routes(Pass pass, const PassResult *early, Snapshot *snapshot, Error *error) {
    PassResult result;
    pass.is_for_routes = pass.follows_shell = true;
    if (early)
        result = *early;
    else if (!pass_run(&pass, &result, error))
        return false;
    *snapshot = snapshot_merged(snapshot, &result.snapshot);
    return run_later_passes(pass, &result, MOST_PASSES, snapshot, error);
}

// Measures the shell, or the routes if nothing else is selected, and leaves `pass` as it served.
static bool measure_first(Pass *pass, Snapshot *snapshot, Error *error) {
    PassResult first = {0};
    const char *reason;
    if (!run_first_pass(pass, &first, &reason, error)) {
        pass->is_for_routes = routes_are_wanted(pass->request) && first.has_no_checks;
        if (!pass->is_for_routes || !run_first_pass(pass, &first, &reason, error))
            return false;
    }
    *snapshot = first.snapshot;
    snapshot->home = home_name(pass->home);
    snapshot->home_reason = reason;
    snapshot->project = pass->request->stage.workdir ? "given" : "scratch";
    return run_later_passes(*pass, &first, MOST_PASSES, snapshot, error);
}

static bool measure_target(const Request *request, Snapshot *snapshot, Error *error) {
    const Target *target = request->target;
    Pass pass = {request};
    if (!target_prepare(target, &request->target_options, &pass.program, error))
        return false;
    if (target->is_linux_guest && !request->worker && !str_eq(os_name(), "linux"))
        return FAIL(error, "measure.needs_linux_worker", "target", target->name);
    StartedPass started;
    PassResult early;
    bool is_started = start_routes_early(pass, &started);
    bool is_measured = measure_first(&pass, snapshot, error);
    bool has_early =
        is_started && pass_finish(&started, &early, &(Error){0}) && pass.home == HOME_MIRROR;
    if (!is_measured || pass.is_for_routes || !routes_are_wanted(request))
        return is_measured;
    return add_routes(pass, has_early ? &early : NULL, snapshot, error);
}

static void describe_machine(const Request *request, Snapshot *snapshot) {
    snapshot->target = request->target ? request->target->name : "self";
    snapshot->agent_version = str_or(snapshot->agent_version, "unknown");
    snapshot->engine_version = str_or(snapshot->engine_version, "unknown");
    snapshot->os = os_name();
    snapshot->arch = os_arch();
    snapshot->settings_fingerprint = settings_fingerprint(request->target_options.settings);
    snapshot->policy_hash = request->policy ? policy_hash(request->policy) : NULL;
    snapshot->tool_version = program_version;
    snapshot->lists_grants = true;
    snapshot->kernel = os_kernel_release();
    snapshot->os_release = os_release();
}

bool measure(const Request *request, Snapshot *snapshot, Error *error) {
    const char *started = os_utc_now();
    *snapshot = (Snapshot){0};
    os_catch_interrupts();
    bool is_measured = request->target ? measure_target(request, snapshot, error)
                                       : pass_run_here(request, snapshot, error);
    os_release_interrupts();
    if (is_measured && request->target_options.settings)
        account_for_dropped_files(request->target_options.settings, snapshot);
    snapshot->created = started;
    describe_machine(request, snapshot);
    return is_measured;
}
