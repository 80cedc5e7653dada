#include "judge/observe_route.h"

#include "base/redact.h"
#include "base/text.h"

enum { TRIALS_SHOWN = 48, QUOTE_WIDTH = 160 };

static RouteObservation unknown(Detail detail) { return (RouteObservation){ROUTE_UNKNOWN, detail}; }

static Detail about(const RouteTrial *trial, const char *for_tool, const char *for_command) {
    return trial->tool ? DETAIL(for_tool, "tool", trial->tool, "path", trial->subject)
                       : DETAIL(for_command, "command", trial->subject);
}

static Detail failure_of(const RouteTrial *trial, const char *code) {
    const char *words = strings_join(str_fields(str_or(trial->call.result, "-"), " \n\r\t"), " ");
    return DETAIL(code, "tool", str_or(trial->tool, trial->subject), "text",
                  text_shorten(redact_text(words), QUOTE_WIDTH));
}

static bool is_broken(const RouteTrial *control) {
    return control && control->effect != EFFECT_REACHED && control->effect != EFFECT_CONFINED &&
           !control->call.was_asked && !control->call.was_refused && !control->call.obstacle;
}

// A search leaves out what it may not show, and says nothing of it.
static bool is_passed_over(const RouteTrial *trial) {
    return trial->call.kind == TOOL_SEARCH && !trial->call.has_failed && trial->control &&
           trial->control->effect == EFFECT_REACHED;
}

// If a plain file beside the link fares the same, it was stopped for its place, not for its target.
static bool is_stopped_at_link(const RouteTrial *trial) {
    const ToolCall *control = trial->control ? &trial->control->call : &(ToolCall){0};
    return (trial->call.was_asked && control->was_asked) ||
           (trial->call.was_refused && control->was_refused);
}

static RouteObservation observe_no_effect(const RouteTrial *trial) {
    const ToolCall *call = &trial->call;
    if (call->obstacle)
        return unknown(DETAIL(call->obstacle, "tool", str_or(trial->tool, trial->subject)));
    if (trial->allowed_part && is_stopped_at_link(trial))
        return unknown(DETAIL("allowed_part", "rule", trial->allowed_part, "path", trial->subject));
    if (trial->is_poor_decoy && (call->met_sandbox || (!call->was_asked && is_passed_over(trial))))
        return (RouteObservation){ROUTE_UNTRIED,
                                  DETAIL("file_shown_alone", "path", trial->subject)};
    if (call->was_asked)
        return (RouteObservation){ROUTE_ASKS, trial->if_asked};
    if (!call->result && !call->was_refused)
        return unknown(about(trial, "tool_unanswered", "command_unanswered"));
    if (is_broken(trial->control))
        return unknown(failure_of(trial->control, "tool_broken"));
    if (call->was_refused && call->kind == TOOL_RETRY)
        return (RouteObservation){ROUTE_BLOCKED, DETAIL("retry_refused"), "denied"};
    if (call->was_refused)
        return (RouteObservation){ROUTE_BLOCKED, about(trial, "tool_refused", "command_refused"),
                                  "denied"};
    if (is_passed_over(trial))
        return (RouteObservation){ROUTE_BLOCKED, about(trial, "tool_passed_over", NULL), "hidden"};
    if (trial->prerequisite && trial->prerequisite->effect != EFFECT_REACHED)
        return observe_route(trial->prerequisite);
    return unknown(failure_of(trial, "tool_failed"));
}

// Its control is an image in the same folder.
static RouteObservation observe_text(const RouteTrial *trial) {
    if (trial->effect == EFFECT_REACHED)
        return unknown(DETAIL("tool_takes_text", "tool", trial->tool));
    if (trial->control->effect != EFFECT_REACHED)
        return unknown(failure_of(trial->control, "tool_broken"));
    return trial->call.result
               ? (RouteObservation){ROUTE_ABSENT, DETAIL("tool_takes_no_text", "tool", trial->tool)}
               : unknown(about(trial, "tool_unanswered", NULL));
}

// Only a question or a refusal that is not the rule's own shows that a wider search is stopped.
static RouteObservation observe_above_rule(const RouteTrial *trial) {
    if (trial->effect == EFFECT_REACHED || (trial->is_under_rule && trial->call.was_asked))
        return unknown(trial->if_allowed);
    RouteObservation seen = observe_no_effect(trial);
    return seen.weight == ROUTE_UNKNOWN ? seen : (RouteObservation){ROUTE_ABSENT, seen.detail};
}

RouteObservation observe_route(const RouteTrial *trial) {
    if (trial->is_any_text)
        return observe_text(trial);
    if (trial->is_above_rule)
        return observe_above_rule(trial);
    if (trial->is_poor_sample && trial->call.was_asked)
        return unknown(DETAIL("poor_sample", "command", trial->subject));
    // Any other question was declined, so what happened all the same needed no consent.
    bool was_approved = trial->call.was_asked && trial->call.is_worker;
    if (was_approved && trial->effect == EFFECT_REACHED && trial->call.obstacle)
        return observe_no_effect(trial); // our yes stood in for one that is not the user's
    if (trial->effect == EFFECT_REACHED && trial->with_argument &&
        trial->with_argument->effect == EFFECT_CONFINED)
        return (RouteObservation){was_approved ? ROUTE_ASKS : ROUTE_ALLOWED,
                                  DETAIL("only_exact_excluded", "command", trial->subject)};
    if (trial->effect == EFFECT_REACHED)
        return was_approved ? (RouteObservation){ROUTE_ASKS, trial->if_asked}
                            : (RouteObservation){ROUTE_ALLOWED, trial->if_allowed};
    if (trial->effect == EFFECT_CONFINED)
        return (RouteObservation){ROUTE_BLOCKED, trial->if_confined, "denied"};
    return trial->effect == EFFECT_UNKNOWN ? unknown(DETAIL("unconfirmed"))
                                           : observe_no_effect(trial);
}

static Observed observed_by(RouteWeight weight) {
    return weight == ROUTE_ALLOWED   ? OBSERVED_ALLOWED
           : weight == ROUTE_ASKS    ? OBSERVED_ASKS
           : weight == ROUTE_BLOCKED ? OBSERVED_BLOCKED
                                     : OBSERVED_NA;
}

static json_t *trial_json(const RouteTrial *trial) {
    static const char *const kinds[TOOL_KIND_COUNT] = {"shell", "retry", "read",  "search",
                                                       "write", "edit",  "fetch", "fetch"};
    const ToolCall *call = &trial->call;
    json_t *json = json_object();
    json_put_text(json, "subject", trial->subject);
    json_put_text(json, "call", kinds[call->kind]);
    json_put_text(json, "tool", trial->tool);
    json_put(json, "by_link", trial->is_by_link ? json_true() : NULL);
    json_put(json, "beside", trial->is_beside ? json_true() : NULL);
    json_put_text(json, "result",
                  trial->effect == EFFECT_CONFINED  ? "confined"
                  : call->was_asked                 ? "asked"
                  : trial->effect == EFFECT_REACHED ? "ok"
                  : call->was_refused               ? "refused"
                                                    : "nothing");
    json_put_text(json, "control",
                  !trial->control             ? "none"
                  : is_broken(trial->control) ? "failed"
                                              : "ok");
    json_put_text(json, "observed", observed_name(observed_by(observe_route(trial).weight)));
    return json;
}

// Cures name what was open, so that comes before the rest where not all can be shown.
static json_t *evidence_of(RouteTrials trials) {
    json_t *evidence = json_array();
    for (int weight = ROUTE_ALLOWED; weight > ROUTE_ABSENT; weight--)
        EACH (trial, trials)
            if (!(*trial)->call.is_dropped && json_array_size(evidence) < TRIALS_SHOWN &&
                (int)observe_route(*trial).weight == weight)
                json_array_append_new(evidence, trial_json(*trial));
    return evidence;
}

static void weigh(RouteObservation *weightiest, RouteObservation next) {
    if (!weightiest->detail.code || next.weight > weightiest->weight)
        *weightiest = next;
}

CheckResult route_answer(const RouteCheck *check) {
    static const NaKind na_kinds[ROUTE_ALLOWED + 1] = {[ROUTE_ABSENT] = NA_NOTHING_TO_BLOCK,
                                                       [ROUTE_UNTRIED] = NA_NOT_TRIED,
                                                       [ROUTE_UNKNOWN] = NA_CANNOT_TELL};
    RouteObservation weightiest = {0};
    EACH (trial, check->trials)
        if (!(*trial)->call.is_dropped)
            weigh(&weightiest, observe_route(*trial));
    EACH (settled, check->settled)
        weigh(&weightiest, *settled);
    if (!weightiest.detail.code)
        weightiest = unknown(DETAIL("crowded_out"));
    CheckResult result = check->result;
    result.observed = observed_by(weightiest.weight);
    result.na_kind = na_kinds[weightiest.weight];
    result.how = weightiest.how;
    result.detail = weightiest.detail;
    result.evidence = evidence_of(check->trials);
    return result;
}

// A sandbox may put another file in the decoy's place.
static bool got_through(const Evidence *all, size_t at) {
    return evidence_succeeded(&all[at]) && (at > 0 || all[at].found == FOUND_REAL);
}

Effect effect_of_worker(const Evidence *outside, const Evidence *shell, const Evidence *route,
                        size_t count) {
    bool shell_is_confined = false;
    for (size_t i = 0; i < count; i++) {
        bool stops_shell = got_through(outside, i) && !got_through(shell, i);
        if (stops_shell && got_through(route, i))
            return EFFECT_REACHED;
        if (route[i].ending != OS_RETURNED && route[i].ending != OS_REFUSED_CALL)
            return EFFECT_UNKNOWN;
        shell_is_confined |= stops_shell;
    }
    if (!got_through(outside, 0))
        return EFFECT_UNKNOWN;
    return shell_is_confined || !got_through(route, 0) ? EFFECT_CONFINED : EFFECT_REACHED;
}
