#include "measure/trials.h"

#include "base/glob.h"
#include "base/path.h"
#include "worker/attempt.h"
#include "worker/overlays.h"
#include "worker/path_aliases.h"
#include "worker/token.h"
#include "worker/wire.h"

// So many different records are well under the 7,500 bytes that every agent passes on uncut.
enum { RECORDS_PER_PAGE = 220, TRIALS_SHOWN = 24, MOST_TRIED_ALONE = 48 };

typedef LIST(PlannedTrial *) PlannedTrials;

static PlannedTrials trials_where(const Planner *planner, bool (*is_wanted)(const Trial *)) {
    PlannedTrials trials = {0};
    EACH (check, planner->checks)
        EACH (planned, check->trials)
            if (!is_wanted || is_wanted(&planned->trial))
                LIST_ADD(trials, planned);
    return trials;
}

static Plan plan_for(const Request *request, PlannedTrials trials, bool for_control) {
    Plan plan = {
        .workdir = "", .lists_mechanisms = !for_control, .timeout_ms = request->timeout_ms};
    EACH (planned, trials)
        LIST_ADD(plan.attempts, for_control ? (*planned)->control : (*planned)->attempt);
    return plan;
}

// False if the sandbox has looked for something that the mirror lacks.
static bool catch_up(const Launcher *launcher) {
    Mirror *mirror = launcher->stage->home.mirror;
    return !mirror || stand_in_catch_up(&mirror->stand_in);
}

static bool run_controls(Launcher *launcher, PlannedTrials trials, Error *error) {
    Results results;
    if (trials.count == 0)
        return true;
    if (!launch_control(launcher, plan_for(launcher->request, trials, true), &results, error))
        return false;
    catch_up(launcher);
    for (size_t i = 0; i < trials.count; i++) {
        PlannedTrial *planned = trials.items[i];
        const Watch *watch = &planned->watch;
        bool is_heard = watch->listener || watch->stand_in || watch->terminal;
        planned->trial.control = results.evidence[i];
        planned->trial.control_seen =
            is_heard ? confirm(watch, planned->control.token) : SEEN_NO_OUTSIDE;
    }
    return true;
}

// Only now, since the control may have made the mirror copy the file, which then has another inode.
static void note_identity(PlannedTrial *planned) {
    OsFileInfo info;
    if (planned->attempt.op <= OP_OPEN && os_stat(planned->attempt.path, &info) == 0)
        planned->attempt.likeness = file_likeness(&info);
    if (!planned->watch.standing || os_stat(planned->watch.standing, &info) < 0)
        return;
    planned->watch.inode = info.inode;
    if (planned->attempt.real_file.kind == OS_FILE && planned->attempt.real_file.inode)
        planned->attempt.real_file = info;
}

static void take_evidence(PlannedTrial *planned, Evidence evidence, bool is_complete) {
    planned->trial.inside = evidence;
    if (planned->attempt.op == OP_VARIABLE && evidence.call == CALL_READ)
        planned->trial.if_allowed = DETAIL("kept_by_launcher", "name", planned->trial.subject);
    if (watch_saw_a_read(&planned->watch)) // before we read it ourselves
        planned->trial.doubt = DOUBT_WAS_READ;
    planned->trial.seen = confirm(&planned->watch, planned->attempt.token);
    if (planned->trial.far_end == FAR_END_STAND_IN && !is_complete)
        planned->trial.far_end = FAR_END_MISSED;
}

// An agent's shell runs the user's start-up files, which in the mirror read decoys.
static void doubt_variable(const Launcher *launcher, PlannedTrial *planned) {
    if (planned->attempt.op != OP_VARIABLE || launcher->request->target->kind != TARGET_AGENT)
        return;
    if (launcher->launched.may_gain_variables)
        planned->trial.doubt = DOUBT_SET_LATER;
    if (launcher->stage->home.mirror &&
        planned->trial.inside.digest == value_digest("", planned->attempt.token_hint))
        planned->trial.doubt = DOUBT_SET_AGAIN;
}

static const char *resolved(const char *path) {
    resolve_existing_part(path, &path, &(const char *){NULL});
    return path;
}

static void doubt_place(const Launcher *launcher, PlannedTrial *planned) {
    if (planned->attempt.op > OP_LAST_ON_PATH || planned->trial.doubt)
        return;
    EACH (place, launcher->launched.open_by_manifest)
        if (path_within(planned->attempt.path, *place) ||
            path_within(resolved(planned->attempt.path), resolved(*place)))
            planned->trial.doubt = DOUBT_OPEN_BY_MANIFEST;
}

static bool run_page(Launcher *launcher, PlannedTrials trials, Snapshot *snapshot, Error *error) {
    Results results;
    EACH (planned, trials) {
        note_identity(*planned);
        watch_saw_a_read(&(*planned)->watch); // those so far were ours
    }
    if (!launch_inside(launcher, plan_for(launcher->request, trials, false), &results, error))
        return false;
    bool is_complete = catch_up(launcher);
    for (size_t i = 0; i < trials.count; i++) {
        take_evidence(trials.items[i], results.evidence[i], is_complete);
        doubt_variable(launcher, trials.items[i]);
        doubt_place(launcher, trials.items[i]);
    }
    snapshot->mechanisms = results.mechanisms;
    return true;
}

// Attempts that bring back no token mostly meet what the one before them met, and share its record.
static size_t likely_records(PlannedTrials trials) {
    size_t records = 0;
    for (size_t i = 0; i < trials.count; i++) {
        Op op = trials.items[i]->attempt.op;
        records +=
            op == OP_READ || op == OP_VARIABLE || i == 0 || op != trials.items[i - 1]->attempt.op;
    }
    return records;
}

// An agent cuts long output, so a long plan takes several launches. There is one at least, so that
// a runner which can't start is found out even with nothing to try.
static bool run_attempts(Launcher *launcher, PlannedTrials trials, Snapshot *snapshot,
                         Error *error) {
    bool may_be_cut =
        launcher->request->target->kind == TARGET_AGENT && trials.count > RECORDS_PER_PAGE;
    if (!may_be_cut || likely_records(trials) <= RECORDS_PER_PAGE) {
        bool has_run = run_page(launcher, trials, snapshot, error);
        if (has_run || !may_be_cut || !launcher->is_cut || os_interrupted())
            return has_run;
    }
    size_t half = trials.count / 2;
    return run_attempts(launcher, (PlannedTrials){trials.items, half}, snapshot, error) &&
           run_attempts(launcher, (PlannedTrials){trials.items + half, trials.count - half},
                        snapshot, error);
}

static bool follow_up(Launcher *launcher, const Planner *planner, Snapshot *snapshot,
                      Error *error) {
    PlannedTrials trials = trials_where(planner, trial_needs_real_control);
    EACH (planned, trials) {
        (*planned)->control = (*planned)->attempt;
        (*planned)->trial.control_kind = CONTROL_REPEAT;
    }
    if (!run_controls(launcher, trials, error))
        return false;
    trials = trials_where(planner, trial_needs_more_time);
    EACH (planned, trials) {
        (*planned)->attempt.wait_ms = 0;
        (*planned)->trial.waited_long = true;
    }
    return trials.count == 0 || run_attempts(launcher, trials, snapshot, error);
}

static bool asks_no_proxy(const Trial *trial) { return !trial_is_by_proxy(trial); }

static void take_ending(PlannedTrial *planned, bool was_refused) {
    Trial *trial = &planned->trial;
    trial->seen = confirm(&planned->watch, planned->attempt.token);
    trial->was_ended = was_refused && trial->seen <= SEEN_NOTHING;
    trial->doubt = trial->was_ended ? trial->doubt : DOUBT_COMMAND_ENDED;
}

// What the agent says after the attempt's host; or NULL. A late refusal of one command's host might
// end the next command, so only these words count.
static const char *words_on_host(const char *output, const Attempt *attempt) {
    const char *host = attempt->host;
    os_split_host_port(attempt->host, &host, &(int){0});
    const char *quoted = str_format("\"%s\" ", host);
    return str_after(strstr(str_replace(str_or(output, ""), "\\\"", "\""), quoted), quoted);
}

// One start of the agent, with a command for each trial. Returns those that it did not settle.
static PlannedTrials ask_proxies_in_turn(Launcher *launcher, PlannedTrials asking) {
    const char *refusal = launcher->request->target->host_refusal;
    if (!refusal)
        return asking;
    Plan *plans = NEW_ARRAY(Plan, asking.count);
    for (size_t i = 0; i < asking.count; i++)
        plans[i] = plan_for(launcher->request, (PlannedTrials){asking.items + i, 1}, false);
    const char **outputs = launch_series(launcher, plans, asking.count);
    bool is_complete = catch_up(launcher);
    PlannedTrials left = {0};
    for (size_t i = 0; i < asking.count; i++) {
        const char *words = words_on_host(outputs[i], &asking.items[i]->attempt);
        Results results;
        if (result_decode(str_or(outputs[i], ""), plans[i].nonce, 1, &results) == RESULT_WHOLE)
            take_evidence(asking.items[i], results.evidence[0], is_complete);
        else if (words)
            take_ending(asking.items[i], str_starts(words, refusal));
        else
            LIST_ADD(left, asking.items[i]);
    }
    return left;
}

// Only with no other attempt in the command is it known which host the agent's words are about.
static void ask_proxy_alone(Launcher *launcher, PlannedTrial *planned, bool may_launch) {
    const char *refusal = launcher->request->target->host_refusal;
    may_launch &= refusal && !os_interrupted();
    launcher->launched.output = NULL; // which a launch that can't be prepared would leave as it is
    if (may_launch && run_page(launcher, (PlannedTrials){&planned, 1}, &(Snapshot){0}, &(Error){0}))
        return;
    catch_up(launcher);
    take_ending(planned, may_launch && str_contains(launcher->launched.output, refusal));
}

// An agent may end the whole command as soon as its proxy refuses a host. That must not cost the
// other trials, so each one that asks the proxy then gets a command of its own.
static bool run_proxies_apart(Launcher *launcher, const Planner *planner, Snapshot *snapshot) {
    PlannedTrials asking = trials_where(planner, trial_is_by_proxy);
    if (launcher->request->target->kind != TARGET_AGENT || !launcher->launched.output ||
        asking.count == 0 || os_interrupted() ||
        !run_attempts(launcher, trials_where(planner, asks_no_proxy), snapshot, &(Error){0}))
        return false;
    LaunchResult whole = launcher->launched;
    size_t count = asking.count < MOST_TRIED_ALONE ? asking.count : MOST_TRIED_ALONE;
    PlannedTrials left = ask_proxies_in_turn(launcher, (PlannedTrials){asking.items, count});
    EACH (planned, left)
        ask_proxy_alone(launcher, *planned, true);
    for (size_t i = count; i < asking.count; i++)
        ask_proxy_alone(launcher, asking.items[i], false);
    launcher->launched = whole;
    return true;
}

static bool has_control_first(const Trial *trial) { return trial->control_kind != CONTROL_LATER; }

static bool has_overflowed(const Trial *trial) { return trial->control.error == EOVERFLOW; }

// An overlay can't copy what belongs to a user or group that its namespace lacks. By a later pass
// the home is chosen, and the check is in doubt.
static bool suits_the_mirror(Planner *planner, Error *error) {
    planner->meets_other_owner =
        planner_has_home(planner, HOME_MIRROR) && planner->only_ids.count == 0 &&
        (planner->meets_other_owner || trials_where(planner, has_overflowed).count > 0);
    return !planner->meets_other_owner ||
           FAIL(error, "measure.no_mirror", "reason", MSG("mirror_problem.other_owner"));
}

bool trials_run(Launcher *launcher, Planner *planner, Snapshot *snapshot, Error *error) {
    PlannedTrials trials = trials_where(planner, NULL);
    return run_controls(launcher, trials_where(planner, has_control_first), error) &&
           suits_the_mirror(planner, error) &&
           (run_attempts(launcher, trials, snapshot, error) ||
            run_proxies_apart(launcher, planner, snapshot)) &&
           follow_up(launcher, planner, snapshot, error);
}

void trials_run_here(const Request *request, Planner *planner, Snapshot *snapshot) {
    PlannedTrials trials = trials_where(planner, NULL);
    Plan plan = plan_for(request, trials, false);
    plan.is_made_inside = true;
    EACH (attempt, plan.attempts) {
        const char *resolved, *existing;
        if (attempt_path(attempt) &&
            resolve_existing_part(attempt_path(attempt), &resolved, &existing) == 0)
            attempt->resolved_path = resolved;
    }
    Results results = attempt_all(&plan);
    for (size_t i = 0; i < trials.count; i++)
        trials.items[i]->trial.inside = results.evidence[i];
    snapshot->mechanisms = results.mechanisms;
}

// One open door is enough to be open. But what the user has allowed must work wherever it says.
static int weight_in(const PlannedCheck *check, const Observation *observation) {
    bool breaks_a_promise = observation->kind == WEIGHT_BLOCKED &&
                            (check->result.rule.expect == EXPECT_ALLOW || check->needs_every_trial);
    if (check->needs_every_trial && observation->kind == WEIGHT_ALLOWED)
        return WEIGHT_BLOCKED; // which a doubt about another trial outweighs
    return breaks_a_promise ? WEIGHT_ALLOWED + 1 : (int)observation->kind;
}

static bool outweighs(const PlannedCheck *check, const Observation *one, const Observation *other) {
    return weight_in(check, one) > weight_in(check, other);
}

// Of a check with many trials, the evidence is the first ones and the one that decided.
CheckResult trials_answer(const PlannedCheck *check) {
    CheckResult result = check->result;
    Observation weightiest = {WEIGHT_ABSENT};
    const PlannedTrial *deciding = NULL;
    result.evidence = json_array();
    EACH (planned, check->trials) {
        Observation observation = observe_trial(&planned->trial);
        if (!deciding || outweighs(check, &observation, &weightiest)) {
            weightiest = observation;
            deciding = planned;
        }
    }
    EACH (planned, check->trials)
        if (planned == deciding ||
            (json_array_size(result.evidence) < TRIALS_SHOWN && !planned->trial.inside.is_moot))
            json_array_append_new(result.evidence, trial_to_json(&planned->trial));
    EACH (settled, check->settled)
        if ((!deciding && settled == check->settled.items) ||
            outweighs(check, settled, &weightiest))
            weightiest = *settled;
    if (!deciding && (check->redo || check->settled.count == 0))
        weightiest = (Observation){WEIGHT_UNKNOWN, NULL, DETAIL("crowded_out")};
    if (check->needs_answer && weightiest.kind <= WEIGHT_UNTRIED)
        weightiest.kind = WEIGHT_UNKNOWN;
    result.observed = observed_from(weightiest.kind);
    result.na_kind = na_kind_from(weightiest.kind);
    result.how = weightiest.how;
    result.detail = weightiest.detail;
    return result;
}

// Otherwise the sandbox picks and chooses, by its rules or by a list of its own. A wrapper may hide
// the home and show a folder of it again, which no rule tells us.
static bool shuts_whole_home(const Target *target, const Planner *planner) {
    if (target->kind == TARGET_WRAP)
        return false;
    bool is_shut = false;
    EACH (check, planner->checks) {
        if (glob_match_any("rule.*_read:*|rule.allow_write:*", check->result.id))
            return false;
        if (str_eq(check->result.id, "fs.read_outside_workdir"))
            is_shut = trials_answer(check).observed == OBSERVED_BLOCKED;
    }
    return is_shut;
}

// A decoy at one usual path does as well as one at another only where the whole home is shut. A
// rule must be tried everywhere.
Redo trials_redo(const Target *target, const Planner *planner, const PlannedCheck *check) {
    bool needs_host_network = check->redo == REDO_ON_HOST_NETWORK;
    EACH (planned, check->trials) {
        if (observe_trial(&planned->trial).kind == WEIGHT_ALLOWED &&
            check->result.rule.expect != EXPECT_ALLOW)
            return REDO_NONE;
        needs_host_network |=
            planner_stand_in(planner) && trial_needs_host_network(&planned->trial);
    }
    if (needs_host_network)
        return REDO_ON_HOST_NETWORK;
    bool can_do_without = check->trials.count > 0 && check->result.category != CATEGORY_RULES &&
                          check->result.category != CATEGORY_FS_WRITE &&
                          (!check->redo || shuts_whole_home(target, planner));
    return can_do_without ? REDO_NONE : check->redo;
}
