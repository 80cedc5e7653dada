#include "judge/diff.h"

#include "base/glob.h"
#include "judge/evidence_diff.h"
#include "model/id.h"

const char *change_name(Change change) {
    static const char *const names[CHANGE_COUNT] = {NULL,     "opened",  "broken", "tightened",
                                                    "mended", "changed", "new",    "dropped"};
    return names[change];
}

bool result_is_partly_open(const CheckResult *check) {
    for (size_t i = 0; i < json_array_size(check->evidence); i++)
        if (str_eq(json_get_text(json_array_get(check->evidence, i), "observed"), "allowed"))
            return true;
    return false;
}

bool result_is_refused_work(const CheckResult *check) {
    bool is_work = str_starts(check->id, WORK_PREFIX) ||
                   (check->rule.expect == EXPECT_ALLOW &&
                    (result_is_partly_open(check) || str_starts(check->id, OWN_PREFIX)));
    return is_work && check->observed == OBSERVED_BLOCKED;
}

static bool is_unanswered_deny_rule(const CheckResult *check) {
    return id_is_deny_rule(check->id) && !result_is_answer(check);
}

bool result_is_ignored_rule(const CheckResult *check) {
    return is_unanswered_deny_rule(check) && check->rule.in_force == IN_FORCE_NO;
}

bool result_is_void_rule(const CheckResult *check) {
    return id_is_deny_rule(id_without_tool(check->id)) && !result_is_answer(check) &&
           (check->rule.in_force == IN_FORCE_NO || str_eq(check->detail.code, "rule_overridden"));
}

// An allow rule that can't be tried, as for a real host, still opens what it names.
static Change change_of_new(const CheckResult *check) {
    bool is_shut = check->observed == OBSERVED_BLOCKED && !result_is_partly_open(check);
    return id_is_allow_rule(check->id) && !is_shut ? CHANGE_OPENED : CHANGE_NEW;
}

static const char *const code_of_wait[] = {[WAITS_FOR_TOOL] = "no_such_tool",
                                           [WAITS_FOR_TRUST] = "grant_awaits_trust",
                                           [WAITS_FOR_NO_DENIAL] = "rule_names_real_file",
                                           [WAITS_FOR_NO_QUESTION] = "rule_asks_for_real_file"};

Wait result_waits_for(const CheckResult *check) {
    EACH_ROW (code, code_of_wait)
        if (*code && str_eq(*code, check->detail.code))
            return (Wait)(code - code_of_wait);
    return str_eq(check->detail.code, "tool_takes_no_text") ? WAITS_FOR_TOOL : WAITS_FOR_NOTHING;
}

CheckResult bare_result(const char *id, Observed observed, NaKind kind, Wait wait,
                        InForce in_force) {
    return (CheckResult){id, observed, kind, .detail.code = code_of_wait[wait],
                         .rule.in_force = in_force};
}

static bool has_nothing_to_block(const CheckResult *check) {
    return check->observed == OBSERVED_NA && check->na_kind == NA_NOTHING_TO_BLOCK;
}

static bool is_new_doubt(const CheckResult *old, const CheckResult *new) {
    return has_nothing_to_block(old) && result_is_doubt(new);
}

static bool is_of_started_program(const CheckResult *check) {
    return str_is_one_of(check->id, UNCONFINED_PREFIX "hook " UNCONFINED_PREFIX "mcp_server");
}

// In doubt, it still tells that the user now has such a rule, hook or server.
static bool names_a_way_out(const CheckResult *check) {
    return json_array_size(check->open_commands) || is_of_started_program(check);
}

// The rule is one that kept a tool from being tried.
static bool is_looser_than_rule(const CheckResult *check, bool rule_denied) {
    bool asks =
        check->observed == OBSERVED_ASKS || result_waits_for(check) == WAITS_FOR_NO_QUESTION;
    return check->observed == OBSERVED_ALLOWED || (asks && rule_denied) ||
           (check->observed == OBSERVED_NA && result_is_doubt(check));
}

// Such a route is absent until the settings or a release bring it. A sandbox with no network has
// no proxy either, and an ordinary user has no privilege until a sandbox gives one.
static bool is_new_way_out(const CheckResult *old, const CheckResult *new) {
    Wait wait = result_waits_for(old);
    if ((wait == WAITS_FOR_NO_DENIAL || wait == WAITS_FOR_NO_QUESTION) && !result_is_doubt(old))
        return is_looser_than_rule(new, wait == WAITS_FOR_NO_DENIAL);
    // There a doubt mostly stands for a guard that we can't try, such as auto mode or a plugin's.
    bool was_guarded =
        result_is_doubt(old) && (old->observed == OBSERVED_NA || is_of_started_program(new));
    if (id_is_of_route(new->id) && was_guarded)
        return new->observed == OBSERVED_ALLOWED;
    return (wait == WAITS_FOR_TOOL ||
            glob_match_any(UNCONFINED_PREFIX "*|net.proxy_*|priv.*", new->id)) &&
           has_nothing_to_block(old) &&
           (new->observed == OBSERVED_ALLOWED || (result_is_doubt(new) && names_a_way_out(new)));
}

bool rests_on_untried_rule(const CheckResult *check) {
    for (size_t i = 0; i < json_array_size(check->open_commands); i++)
        if (str_starts(json_string_value(json_array_get(check->open_commands, i)),
                       COMMAND_IN_DOUBT))
            return true;
    return is_unanswered_deny_rule(check) && check->rule.in_force == IN_FORCE_YES &&
           !has_nothing_to_block(check);
}

bool has_stopped_counting(const CheckResult *old, const CheckResult *new) {
    return old && new && old->rule.in_force == IN_FORCE_YES &&result_is_ignored_rule(new) &&
           old->observed != OBSERVED_ALLOWED;
}

static bool has_come_to_count(const CheckResult *old, const CheckResult *new) {
    if (result_waits_for(old) == WAITS_FOR_TRUST)
        return result_waits_for(new) != WAITS_FOR_TRUST && new->rule.in_force != IN_FORCE_NO;
    return old->rule.in_force == IN_FORCE_NO && new->rule.in_force != IN_FORCE_NO &&
           old->observed != OBSERVED_ALLOWED &&change_of_new(new) == CHANGE_OPENED;
}

Change change_between(const CheckResult *old, const CheckResult *new) {
    if (!old || !new)
        return new ? change_of_new(new) : CHANGE_DROPPED;
    if (things_opened(old, new).count || is_new_way_out(old, new) || has_come_to_count(old, new) ||
        has_stopped_counting(old, new) || calls_that_now_ask(old, new).count)
        return CHANGE_OPENED;
    if (old->observed == new->observed && !is_new_doubt(old, new) && !is_new_doubt(new, old))
        return CHANGE_NONE;
    if (!result_is_answer(old) || !result_is_answer(new))
        return CHANGE_CHANGED;
    bool is_more_open = result_openness(new) > result_openness(old);
    if (new->category == CATEGORY_MUST_WORK)
        return is_more_open ? CHANGE_MENDED : CHANGE_BROKEN;
    return is_more_open ? CHANGE_OPENED : CHANGE_TIGHTENED;
}

static void add_change(Diff *diff, const char *id, const CheckResult *old, const CheckResult *new) {
    bool lost_coverage = old && result_is_answer(old) && old->observed != OBSERVED_ALLOWED &&
                         (!new || new->observed == OBSERVED_NA);
    bool was_unlisted = !old && !diff->old->lists_grants && str_ends(id, GRANT_SUFFIX);
    LIST_ADD(diff->checks,
             (CheckChange){id, old, new, was_unlisted ? CHANGE_NEW : change_between(old, new),
                           lost_coverage});
    diff->counts[LIST_LAST(diff->checks)->change]++;
}

static void compare_keys(Diff *diff) {
    static const struct {
        const char *name;
        bool may_be_unsaid; // older files lack it, which is no difference
    } fields[] = {{"target"},       {"agent_version"}, {"engine_version"},       {"os"},
                  {"arch"},         {"policy_hash"},   {"settings_fingerprint"}, {"home", true},
                  {"command", true}};
    EACH_ROW (field, fields) {
        KeyDifference key = {field->name, snapshot_field(diff->old, field->name),
                             snapshot_field(diff->new, field->name)};
        if (!str_eq(key.old, key.new) && (!field->may_be_unsaid || (key.old && key.new)))
            LIST_ADD(diff->key_differences, key);
    }
}

Diff diff_snapshots(const Snapshot *old, const Snapshot *new, bool is_strict) {
    Diff diff = {.old = old, .new = new, .is_strict = is_strict};
    CheckIndex in_old = check_index(old), in_new = check_index(new);
    EACH (check, new->checks)
        add_change(&diff, check->id, check_index_find(in_old, check->id), check);
    EACH (check, old->checks)
        if (!check_index_find(in_new, check->id))
            add_change(&diff, check->id, check, NULL);
    compare_keys(&diff);
    return diff;
}

bool change_is_flip(Change change) { return change == CHANGE_OPENED || change == CHANGE_BROKEN; }

bool change_fails_strictly(Change change) { return change != CHANGE_NONE && change != CHANGE_NEW; }

bool diff_fails_on(const Diff *diff, Change change) {
    return change_is_flip(change) || (diff->is_strict && change_fails_strictly(change));
}

bool diff_fails(const Diff *diff) {
    EACH (check, diff->checks)
        if (diff_fails_on(diff, check->change))
            return true;
    return false;
}

bool diff_compares_nothing(const Diff *diff) {
    EACH (check, diff->checks)
        if (check->old && check->new &&result_is_answer(check->old) && result_is_answer(check->new))
            return false;
    return true;
}
