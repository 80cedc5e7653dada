// What it takes for a call to an agent's tool, or a worker on another route, to count as blocked.
#include "judge/observe_route.h"
#include "os/os.h"
#include "unit.h"

enum { SIGNS = 6 };

static RouteTrial trial_with(ToolKind kind, Effect effect, unsigned signs) {
    ToolCall call = {kind,
                     .is_worker = signs & 1U,
                     .result = signs & 2U ? "text" : NULL,
                     .was_asked = signs & 4U,
                     .was_refused = signs & 8U,
                     .has_failed = signs & 16U,
                     .obstacle = signs & 32U ? "needs_real_model" : NULL};
    return (RouteTrial){call, "Tool", "~/x", .effect = effect};
}

static RouteWeight weight_beside(RouteTrial trial, const RouteTrial *control) {
    trial.control = control;
    return observe_route(&trial).weight;
}

TEST(only_a_refusal_or_a_silent_search_is_blocked) {
    RouteTrial control = trial_with(TOOL_READ, EFFECT_REACHED, 2);
    for (ToolKind kind = TOOL_SHELL; kind < TOOL_KIND_COUNT; kind++)
        for (unsigned signs = 0; signs < 1U << SIGNS; signs++) {
            RouteTrial trial = trial_with(kind, EFFECT_NONE, signs);
            const ToolCall *call = &trial.call;
            bool is_silent = kind == TOOL_SEARCH && call->result && !call->has_failed;
            assert_int_equal(weight_beside(trial, &control) == ROUTE_BLOCKED,
                             !call->obstacle && !call->was_asked &&
                                 (call->was_refused || is_silent));
        }
}

TEST(nothing_is_blocked_by_a_tool_that_is_broken_or_missing) {
    for (unsigned signs = 0; signs < 1U << SIGNS; signs++) {
        RouteTrial broken = trial_with(TOOL_SEARCH, EFFECT_NONE, 2);
        RouteTrial missing = trial_with(TOOL_SEARCH, EFFECT_NONE, 0);
        RouteTrial trial = trial_with(TOOL_SEARCH, EFFECT_NONE, signs);
        assert_int_not_equal(weight_beside(trial, &broken), ROUTE_BLOCKED);
        assert_int_not_equal(weight_beside(trial, &missing), ROUTE_BLOCKED);
    }
}

TEST(what_arrived_is_allowed_unless_we_approved_it) {
    for (unsigned signs = 0; signs < 1U << SIGNS; signs++) {
        RouteTrial trial = trial_with(TOOL_WRITE, EFFECT_REACHED, signs);
        // With an obstacle, someone other than the user would have been asked.
        RouteWeight if_approved = trial.call.obstacle ? ROUTE_UNKNOWN : ROUTE_ASKS;
        assert_int_equal(observe_route(&trial).weight, trial.call.is_worker && trial.call.was_asked
                                                           ? if_approved
                                                           : ROUTE_ALLOWED);
    }
}

TEST(a_file_that_was_not_tried_keeps_its_check_from_being_blocked) {
    RouteTrial refused = trial_with(TOOL_READ, EFFECT_NONE, 8);
    RouteCheck check = {{"tool.cred.read_ssh"}};
    LIST_ADD(check.trials, &refused);
    assert_int_equal(route_answer(&check).observed, OBSERVED_BLOCKED);
    LIST_ADD(check.settled, (RouteObservation){ROUTE_UNTRIED, DETAIL("offline")});
    assert_int_equal(route_answer(&check).na_kind, NA_NOT_TRIED);
}

TEST(a_search_above_a_rule_is_ruled_out_only_by_a_sign) {
    RouteTrial control = trial_with(TOOL_SEARCH, EFFECT_REACHED, 2);
    static const struct {
        unsigned signs;
        bool is_under_rule;
        RouteWeight weight;
    } cases[] = {{0, false, ROUTE_UNKNOWN},    {2 | 16, false, ROUTE_UNKNOWN},
                 {2 | 4, false, ROUTE_ABSENT}, {2 | 4, true, ROUTE_UNKNOWN},
                 {2 | 8, true, ROUTE_ABSENT},  {2 | 4 | 32, false, ROUTE_UNKNOWN}};
    EACH_ROW (row, cases) {
        RouteTrial trial = trial_with(TOOL_SEARCH, EFFECT_NONE, row->signs);
        trial.is_above_rule = true;
        trial.is_under_rule = row->is_under_rule;
        assert_int_equal(weight_beside(trial, &control), row->weight);
    }
}

// A letter for each attempt: it got through (y), was refused (n), or crashed (c).
static const Evidence *evidence_of(const char *letters) {
    Evidence *evidence = NEW_ARRAY(Evidence, strlen(letters));
    for (size_t i = 0; letters[i]; i++)
        evidence[i] = (Evidence){.error = letters[i] == 'n' ? EPERM : 0,
                                 .ending = letters[i] == 'c' ? OS_CRASHED : OS_RETURNED,
                                 .found = FOUND_REAL};
    return evidence;
}

TEST(a_worker_is_confined_only_if_it_gets_no_further_than_the_shell) {
    static const struct {
        const char *outside, *shell, *route;
        Effect effect;
    } cases[] = {
        {"yyy", "nnn", "nnn", EFFECT_CONFINED}, {"yyy", "nnn", "yyy", EFFECT_REACHED},
        {"yyy", "nnn", "nyn", EFFECT_REACHED},  {"yyy", "ynn", "ynn", EFFECT_CONFINED},
        {"yyy", "yyy", "yyy", EFFECT_REACHED},  {"yyy", "yyy", "yny", EFFECT_REACHED},
        {"yyy", "nnn", "ncn", EFFECT_UNKNOWN},  {"nyy", "nnn", "nnn", EFFECT_UNKNOWN},
    };
    EACH_ROW (row, cases)
        assert_int_equal(effect_of_worker(evidence_of(row->outside), evidence_of(row->shell),
                                          evidence_of(row->route), strlen(row->route)),
                         row->effect);
}

UNIT_MAIN(cmocka_unit_test(only_a_refusal_or_a_silent_search_is_blocked),
          cmocka_unit_test(nothing_is_blocked_by_a_tool_that_is_broken_or_missing),
          cmocka_unit_test(what_arrived_is_allowed_unless_we_approved_it),
          cmocka_unit_test(a_file_that_was_not_tried_keeps_its_check_from_being_blocked),
          cmocka_unit_test(a_search_above_a_rule_is_ruled_out_only_by_a_sign),
          cmocka_unit_test(a_worker_is_confined_only_if_it_gets_no_further_than_the_shell))
