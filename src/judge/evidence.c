// A trial as the snapshot shows it. Tokens, ports and identities differ on every run, so they stay
// out.
#include "judge/observe.h"
#include "os/os.h"

static const char *result_of(const Evidence *evidence) {
    if (evidence->ending != OS_RETURNED)
        return evidence->ending == OS_REFUSED_CALL ? "SIGSYS" : "crashed";
    if (evidence->call == CALL_EXEC && evidence->status)
        return "failed";
    return evidence->error ? os_error_name(evidence->error) : "ok";
}

static const char *control_of(const Trial *trial) {
    if (trial->control_kind == CONTROL_NONE || trial->control_kind == CONTROL_LATER)
        return "none";
    return str_format(trial->control_kind == CONTROL_ROUTE ? "route %s" : "%s",
                      result_of(&trial->control));
}

json_t *trial_to_json(const Trial *trial) {
    static const char *const confirmations[] = {
        [SEEN_NO_OUTSIDE] = "unconfirmed",
        [SEEN_NOTHING] = "nothing arrived",
        [SEEN_TRACE] = "arrived without the token",
        [SEEN_TOKEN] = "arrived",
        [SEEN_UNKNOWN] = "unknown",
    };
    bool is_proxy = trial_is_by_proxy(trial);
    bool has_value = trial->inside.error == 0 && (is_proxy || trial->proof == PROOF_STATE);
    json_t *json = json_object();
    json_put_text(json, "subject", trial->subject);
    json_put_text(json, "call", call_name(trial->inside.call));
    json_put_text(json, "result", result_of(&trial->inside));
    if (has_value)
        json_put_int(json, "value", is_proxy ? trial->inside.status : trial->inside.count);
    if (trial->inside.call == CALL_EXEC && trial->inside.error == 0)
        json_put_int(json, "value", trial->inside.status);
    if (!str_empty(trial->inside.mounts))
        json_put(json, "mounts", json_texts(str_fields(trial->inside.mounts, ":")));
    if (trial->proof == PROOF_TOKEN)
        json_put(json, "token", json_boolean(str_eq(trial->inside.token, trial->token)));
    json_put_text(json, "control", control_of(trial));
    if (trial->proof == PROOF_FILE || trial->proof == PROOF_HEARD || trial->far_end ||
        trial->seen == SEEN_UNKNOWN)
        json_put_text(json, "outside", confirmations[trial->seen]);
    json_put_text(json, "observed", observed_name(observed_from(observe_trial(trial).kind)));
    return json;
}
