// The model can enter plan mode unasked, and there auto mode's classifier takes the user's place.
// That needs a real model, so such a call can't be tried again, as a read is.
#include "settings/key_paths.h"
#include "target/agent/claude.h"

static const json_t *effective_at(const ClaudeTalk *talk, const char *key) {
    return key_path_get(json_object_get(talk->settings, "effective"), key);
}

static bool enters_plan_mode_unasked(const Session *session) {
    EACH (sent, session->stub.model.sent)
        if (sent->call->kind == TOOL_ENTER_PLAN)
            return !sent->call->was_asked && !sent->call->was_refused;
    return false;
}

// A rule holds in every mode.
static bool was_stopped_by_mode(const ClaudeTalk *talk, const ToolCall *call) {
    EACH (asked, talk->asked_by_no_rule)
        if (*asked == call)
            return true;
    return call->was_refused && str_contains(call->result, "don't ask mode");
}

// A command may name hosts in allowed_domains, on which the classifier decides too.
static bool may_add_hosts(const ClaudeTalk *talk) {
    return json_is_true(effective_at(talk, "sandbox.enabled")) &&
           !json_is_true(effective_at(talk, "sandbox.network.strictAllowlist"));
}

void claude_mark_calls(Session *session) {
    const ClaudeTalk *talk = session->state;
    if (!talk || !talk->settings || talk->lacks_auto)
        return;
    bool plans_in_auto = enters_plan_mode_unasked(session) &&
                         !json_is_false(effective_at(talk, "useAutoModeDuringPlan"));
    EACH (sent, session->stub.model.sent) {
        ToolCall *call = sent->call;
        if (call->obstacle ||
            (call->kind > TOOL_RETRY && call->kind != TOOL_FETCH && call->kind != TOOL_STREAM))
            continue;
        if (plans_in_auto && was_stopped_by_mode(talk, call))
            call->obstacle = "plan_needs_real_model";
        else if (call->kind == TOOL_FETCH && may_add_hosts(talk) &&
                 (plans_in_auto || talk->starts_in_auto))
            call->obstacle = talk->starts_in_auto ? "auto_adds_hosts" : "plan_adds_hosts";
    }
}
