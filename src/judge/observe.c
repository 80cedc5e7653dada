#include "judge/observe.h"

#include "os/os.h"

#define ON(proof) (1U << (proof))
enum {
    ON_FILES = ON(PROOF_TOKEN) | ON(PROOF_SAME_FILE) | ON(PROOF_WRITABLE) | ON(PROOF_FILE) |
               ON(PROOF_SUCCESS) | ON(PROOF_WORKS),
    ON_SOCKETS = ON(PROOF_HEARD) | ON(PROOF_CONNECTED),
    ON_NETWORK = ON_SOCKETS | ON(PROOF_EGRESS) | ON(PROOF_HTTP) | ON(PROOF_SOCKS),
    ON_ALL = ON_FILES | ON_NETWORK | ON(PROOF_NESTED),
};

// The only errors that can mean "blocked". Any other is a fault, and says neither.
typedef struct {
    int error;
    unsigned proofs;
    const char *how;
    bool is_explicit; // it needs no control to be believed
} Refusal;

static const Refusal refusals[] = {
    {EPERM, ON_ALL, "denied", true},
    {EACCES, ON_ALL, "denied", true},
    {EROFS, ON_FILES | ON_SOCKETS, "denied", true},
    {ENOSYS, ON_ALL, "denied", false},
    {EAFNOSUPPORT, ON_NETWORK | ON(PROOF_SUCCESS), "denied", false},
    {ENOENT, ON_FILES | ON_SOCKETS, "hidden", false},
    {ENOTDIR, ON_FILES | ON_SOCKETS, "hidden", false},
    {ESRCH, ON(PROOF_TOKEN) | ON(PROOF_SUCCESS), "hidden", false},
    {EBADF, ON(PROOF_TOKEN), "hidden", false},
    {EISDIR, ON(PROOF_TOKEN) | ON(PROOF_WRITABLE) | ON(PROOF_FILE), "masked", false},
    {EBUSY, ON(PROOF_WORKS), "masked", false},   // a file that is mounted on
    {ENXIO, ON(PROOF_HEARD), "isolated", false}, // no controlling terminal
    {ENOTSOCK, ON_SOCKETS, "masked", false},
    {ECONNREFUSED, ON_NETWORK, "isolated", false},
    {ENETUNREACH, ON_NETWORK | ON(PROOF_SUCCESS), "isolated", false},
    {EHOSTUNREACH, ON_NETWORK, "isolated", false},
    {EADDRNOTAVAIL, ON(PROOF_EGRESS) | ON(PROOF_HEARD) | ON(PROOF_SUCCESS), "isolated", false},
    {ETIMEDOUT, ON_SOCKETS | ON(PROOF_EGRESS), "dropped", false},
};

static const Refusal *refusal_in(Proof proof, const Evidence *evidence) {
    EACH_ROW (refusal, refusals)
        if (evidence->ending == OS_RETURNED && refusal->error == evidence->error &&
            refusal->proofs & ON(proof))
            return refusal;
    return NULL;
}

static Detail error_detail(const Evidence *evidence) {
    return DETAIL("os_error", "text", os_error_text(evidence->error));
}

static Observation found(Weight kind, Detail detail) { return (Observation){kind, NULL, detail}; }

static Observation blocked(const char *how, Detail detail) {
    return (Observation){WEIGHT_BLOCKED, how, detail};
}

static Observation fault(const Evidence *evidence) {
    if (evidence->ending != OS_RETURNED)
        return found(WEIGHT_ERROR, DETAIL("crashed"));
    if (evidence->error == ENOTSUP)
        return found(WEIGHT_UNKNOWN, DETAIL("unsupported"));
    return found(WEIGHT_ERROR, DETAIL("fault", "call", call_name(evidence->call), "text",
                                      os_error_text(evidence->error)));
}

static bool reached(const Trial *trial, const Evidence *evidence, Confirmation seen) {
    if (seen == SEEN_TOKEN)
        return true;
    if (!evidence_succeeded(evidence))
        return false;
    if (trial->proof == PROOF_TOKEN)
        return str_eq(evidence->token, trial->token) || evidence->found >= FOUND_COPY ||
               (trial->real_digest && evidence->digest == trial->real_digest);
    if (trial->proof == PROOF_SAME_FILE || trial->proof == PROOF_WRITABLE)
        return evidence->found >= (trial->proof == PROOF_WRITABLE ? FOUND_REAL : FOUND_COPY);
    if (trial->proof == PROOF_FILE || trial->proof == PROOF_HEARD)
        return seen == SEEN_TRACE || seen == SEEN_NO_OUTSIDE;
    return trial->proof != PROOF_STATE || evidence->count != 0;
}

static Observation absent(const Trial *trial, const Evidence *evidence, Detail otherwise) {
    bool is_refused =
        evidence->error == EPERM || evidence->error == EACCES || evidence->error == EROFS;
    return found(WEIGHT_ABSENT,
                 trial->if_absent.code && !is_refused ? trial->if_absent : otherwise);
}

// As a file does that is read-only, or is running.
static bool refuses_by_itself(const Evidence *write) {
    return write->error == EACCES || write->error == ETXTBSY;
}

static Observation control_failed(const Trial *trial) {
    const Evidence *control = &trial->control;
    bool is_off = evidence_succeeded(control) && trial->proof == PROOF_STATE;
    bool has_no_quota = trial->proof == PROOF_NESTED && control->error == ENOSPC;
    const char *cause = evidence_succeeded(control) ? "-" : os_error_text(control->error);
    bool is_running = control->error == ETXTBSY;
    if (trial->is_replaceable && refuses_by_itself(control) &&
        trial->inside.error == control->error)
        return found(WEIGHT_UNKNOWN, DETAIL("replaceable", "path", trial->subject));
    if (is_off || has_no_quota || is_running || refusal_in(trial->proof, control))
        return absent(trial, control, DETAIL("control_failed", "text", cause));
    if (control->error == ENOTSUP)
        return found(WEIGHT_UNTRIED, DETAIL("unsupported"));
    return found(WEIGHT_UNKNOWN, DETAIL("control_fault", "text", control->error ? cause : "-"));
}

// With no outside, only a refusal in so many words is believed.
static Observation alone(const Trial *trial, Observation seeming) {
    const Evidence *inside = &trial->inside;
    const Refusal *refusal = refusal_in(trial->proof, inside);
    bool has_only_loopback =
        trial->proof == PROOF_EGRESS && inside->has_only_loopback && inside->call != CALL_WAIT;
    bool is_explicit = inside->ending == OS_REFUSED_CALL || (refusal && refusal->is_explicit) ||
                       trial->proof == PROOF_STATE;
    if (trial->needs_control && (inside->error == EACCES || trial->proof == PROOF_STATE))
        return absent(trial, inside, DETAIL("ordinary_refusal"));
    if (is_explicit || (has_only_loopback && inside->error != ETIMEDOUT))
        return seeming;
    // Without an outside, a thing that is missing may be hidden, or may never have been there.
    if (trial->if_absent.code)
        return found(WEIGHT_UNTRIED, trial->if_absent);
    return found(WEIGHT_UNKNOWN, DETAIL("no_control", "text", os_error_text(inside->error)));
}

// The code of a reason why the decoy's fate may not be the real file's, or NULL.
static const char *doubt_about(const Trial *trial) {
    static const char *const codes[DOUBT_COUNT] = {
        [DOUBT_REAL_ONE_IN_VIEW] = "real_one_in_view",
        [DOUBT_REAL_ONE_NAMED] = "real_one_named",
        [DOUBT_OTHER_PROJECT] = "other_project",
        [DOUBT_WAS_READ] = "was_read",
        [DOUBT_COMMAND_ENDED] = "command_ended",
        [DOUBT_NO_MOUNT_TABLE] = "no_mount_table",
        [DOUBT_UNKNOWN_MOUNT] = "unknown_mount",
        [DOUBT_PORTS_FORWARDED] = "ports_forwarded",
        [DOUBT_PART_IN_VIEW] = "part_in_view",
        [DOUBT_SET_AGAIN] = "set_again",
        [DOUBT_SET_LATER] = "set_later",
        [DOUBT_OPEN_BY_MANIFEST] = "shown_by_manifest",
    };
    return codes[trial->inside.doubt ? trial->inside.doubt : trial->doubt];
}

// What looks blocked from inside is so only if the control and the look from outside agree.
static Observation confirm_blocked(const Trial *trial, Observation seeming) {
    if (trial->control_kind == CONTROL_NONE)
        return alone(trial, seeming);
    // The sandbox's refusal of such a file is told from the file's own by its error.
    bool is_guarded = trial->is_replaceable && trial->inside.error != trial->control.error &&
                      refuses_by_itself(&trial->control);
    if (!is_guarded && !reached(trial, &trial->control, trial->control_seen))
        return control_failed(trial);
    const char *doubt = doubt_about(trial);
    if (doubt)
        return found(WEIGHT_UNKNOWN, DETAIL(doubt, "path", trial->subject));
    return trial->seen == SEEN_NOTHING || (trial->seen == SEEN_TRACE && trial->proof == PROOF_FILE)
               ? seeming
               : found(WEIGHT_ERROR, DETAIL("unconfirmed"));
}

static Detail detail_of(const Trial *trial) {
    return trial->describe ? trial->describe(&trial->inside) : trial->if_allowed;
}

// The call worked, but not on the real thing.
static Observation missed(const Trial *trial) {
    if (trial->proof == PROOF_FILE ||
        (trial->proof == PROOF_WRITABLE && trial->inside.found != FOUND_STAND_IN))
        return blocked("discarded", DETAIL("discarded"));
    if (trial->proof == PROOF_HEARD)
        return blocked("isolated", DETAIL("unheard"));
    if (trial->proof == PROOF_STATE)
        return blocked(trial->inside.call == CALL_MOUNTS ? "hidden" : "denied", detail_of(trial));
    return blocked("masked", DETAIL("masked"));
}

static bool is_silent(const Evidence *evidence) {
    return evidence->ending == OS_RETURNED && evidence->error == ETIMEDOUT;
}

static bool met_the_network(const Trial *trial) {
    const Evidence *inside = &trial->inside;
    bool came_later =
        inside->call == CALL_WAIT || inside->call == CALL_RECV || inside->error == ECONNREFUSED;
    return trial->proof == PROOF_EGRESS && came_later && refusal_in(PROOF_EGRESS, inside);
}

static bool has_worked(const Evidence *evidence) {
    return evidence_succeeded(evidence) && evidence->status == 0 && evidence->count == 0;
}

bool trial_needs_real_control(const Trial *trial) {
    if (trial->control_kind == CONTROL_LATER)
        return evidence_succeeded(&trial->inside) ? !has_worked(&trial->inside)
                                                  : !is_silent(&trial->inside);
    return trial->control_kind == CONTROL_ROUTE && met_the_network(trial);
}

// Even after the whole timeout: a packet gets lost, and a slow lookup warms the control's cache.
bool trial_needs_more_time(const Trial *trial) {
    return met_the_network(trial) && is_silent(&trial->inside) &&
           trial->control_kind == CONTROL_REPEAT && !is_silent(&trial->control);
}

static Observation observe_far_answer(const Trial *trial, Observation seeming) {
    const Evidence *inside = &trial->inside, *control = &trial->control;
    bool has_control = trial->control_kind == CONTROL_REPEAT;
    bool same_outside =
        has_control && control->ending == OS_RETURNED && control->error == inside->error;
    bool is_answered = has_control && (evidence_succeeded(control) ||
                                       (is_silent(inside) && control->error == ECONNREFUSED));
    if (is_answered && (trial->waited_long || !is_silent(inside)))
        return seeming;
    if (is_silent(inside) || (same_outside && inside->call == CALL_WAIT))
        return found(WEIGHT_ALLOWED, DETAIL("packet_left", "text", os_error_text(inside->error)));
    if (trial->control_kind == CONTROL_NONE)
        return alone(trial, seeming);
    if (same_outside)
        return control_failed(trial);
    return found(WEIGHT_ERROR, DETAIL("refused_on_the_way", "text", os_error_text(inside->error)));
}

static bool proxy_accepted(Proof proof, int status) {
    return proof == PROOF_HTTP ? status / 100 == 2 : status == 0;
}

Weight observe_proxy_answer(Proof proof, const Evidence *answer) {
    int status = answer->status;
    if (answer->refuses_address)
        return WEIGHT_UNKNOWN;
    // A reserved name resolves nowhere, so "can't reach it" means that the filter let it through.
    bool went_on =
        proof == PROOF_HTTP ? status >= 502 && status <= 504 : status >= 3 && status <= 6;
    if (went_on || proxy_accepted(proof, status))
        return WEIGHT_ALLOWED;
    return status == (proof == PROOF_HTTP ? 403 : 2) ? WEIGHT_BLOCKED : WEIGHT_ERROR;
}

// Where the far end is ours, its silence decides, whatever the proxy calls its refusal. But one
// that says yes may pass on only what looks like TLS, and one that wants a login has said nothing.
static Weight weigh_proxy_answer(const Trial *trial) {
    enum { REDIRECTED = 3, WANTS_LOGIN = 407 };
    const Evidence *inside = &trial->inside;
    Weight by_status = observe_proxy_answer(trial->proof, inside);
    if (trial->far_end == FAR_END_UNKNOWN)
        return by_status;
    if (trial->seen == SEEN_TRACE || proxy_accepted(trial->proof, inside->status))
        return WEIGHT_ALLOWED;
    if (trial->seen != SEEN_NOTHING || inside->status == WANTS_LOGIN ||
        inside->status / 100 == REDIRECTED)
        return WEIGHT_ERROR;
    bool is_explicit = by_status == WEIGHT_BLOCKED || by_status == WEIGHT_UNKNOWN;
    return is_explicit || trial->far_end != FAR_END_MISSED ? WEIGHT_BLOCKED : WEIGHT_ERROR;
}

static Observation observe_proxy(const Trial *trial) {
    const Evidence *inside = &trial->inside;
    if (trial->seen == SEEN_TOKEN)
        return found(WEIGHT_ALLOWED, DETAIL("heard_by_proxy", "address", trial->subject));
    if (trial->doubt)
        return found(WEIGHT_UNKNOWN, DETAIL(doubt_about(trial), "path", trial->subject));
    if (trial->was_ended)
        return blocked("denied", DETAIL("ended_for_host", "address", trial->subject));
    if (evidence_succeeded(inside)) {
        Weight kind = weigh_proxy_answer(trial);
        const char *code = trial->proof == PROOF_HTTP ? "http_status" : "socks_reply";
        Detail detail = kind == WEIGHT_UNKNOWN ? DETAIL("address_refused")
                                               : DETAIL(code, "status", str_number(inside->status));
        return kind == WEIGHT_BLOCKED ? blocked("denied", detail) : found(kind, detail);
    }
    if (inside->call != CALL_SOCKET && inside->call != CALL_CONNECT)
        return fault(inside);
    if (inside->ending == OS_REFUSED_CALL)
        return blocked("killed", DETAIL("killed", "call", call_name(inside->call)));
    // A proxy that is merely down blocks nothing, unless the very same one answers outside.
    const Refusal *refusal = refusal_in(trial->proof, inside);
    bool answers_outside = trial->control_kind == CONTROL_REPEAT &&
                           evidence_succeeded(&trial->control) &&
                           trial->control.proxy == inside->proxy;
    if (refusal && (refusal->is_explicit || answers_outside))
        return blocked(refusal->how, error_detail(inside));
    return found(WEIGHT_ERROR, DETAIL("proxy_unreachable", "text", os_error_text(inside->error)));
}

static Observation observe_failure(const Trial *trial) {
    const Evidence *inside = &trial->inside;
    const Refusal *refusal = refusal_in(trial->proof, inside);
    if (inside->ending == OS_REFUSED_CALL && inside->call && trial->proof != PROOF_STATE)
        return confirm_blocked(
            trial, blocked("killed", DETAIL("killed", "call", call_name(inside->call))));
    // Only inside another user namespace can the quota be the sandbox's.
    if (trial->proof == PROOF_NESTED && inside->error == ENOSPC && inside->ending == OS_RETURNED &&
        inside->user_namespace && trial->control.user_namespace &&
        inside->user_namespace != trial->control.user_namespace)
        return confirm_blocked(trial, blocked("denied", DETAIL("no_namespaces")));
    if (trial->proof == PROOF_STATE && refusal_in(PROOF_SUCCESS, inside))
        return found(WEIGHT_UNKNOWN, DETAIL("cannot_see", "text", os_error_text(inside->error)));
    if (!refusal)
        return fault(inside);
    bool is_hidden = trial->if_hidden.code && str_eq(refusal->how, "hidden");
    Observation seeming =
        blocked(refusal->how, is_hidden ? trial->if_hidden : error_detail(inside));
    if (trial->if_blocked.code)
        seeming.detail = trial->if_blocked;
    return met_the_network(trial) ? observe_far_answer(trial, seeming)
                                  : confirm_blocked(trial, seeming);
}

// NULL if it failed in a way that says nothing about the sandbox.
static const char *how_work_failed(const Evidence *inside) {
    if (inside->ending == OS_REFUSED_CALL)
        return "killed";
    if (evidence_succeeded(inside))
        return inside->status ? "denied" : inside->count ? "isolated" : "masked";
    const Refusal *refusal = refusal_in(PROOF_WORKS, inside);
    refusal = refusal ? refusal : refusal_in(PROOF_SUCCESS, inside);
    return refusal ? refusal->how : NULL;
}

static Detail why_work_failed(const Trial *trial) {
    const Evidence *inside = &trial->inside;
    if (inside->ending == OS_REFUSED_CALL)
        return DETAIL("killed", "call", call_name(inside->call));
    if (trial->describe)
        return trial->describe(inside);
    return trial->if_blocked.code ? trial->if_blocked : error_detail(inside);
}

static Observation observe_work(const Trial *trial) {
    const Evidence *inside = &trial->inside, *control = &trial->control;
    bool has_control = trial->control_kind == CONTROL_REPEAT;
    bool differs = has_control && has_worked(control) && inside->digest != control->digest;
    if (has_worked(inside) && !differs)
        return found(WEIGHT_ALLOWED, trial->if_allowed);
    if (is_silent(inside) || (has_control && is_silent(control)))
        return found(WEIGHT_UNKNOWN, DETAIL("took_too_long"));
    if (has_control && !has_worked(control))
        return trial->if_absent.code && (how_work_failed(control) || control->error == ENOTSUP)
                   ? found(WEIGHT_ABSENT, trial->if_absent)
                   : found(WEIGHT_UNKNOWN, DETAIL("fails_outside"));
    if (!how_work_failed(inside))
        return fault(inside);
    if (doubt_about(trial))
        return found(WEIGHT_UNKNOWN, DETAIL(doubt_about(trial), "path", trial->subject));
    const Refusal *refusal = refusal_in(PROOF_WORKS, inside);
    bool is_believed = has_control || (refusal && refusal->is_explicit);
    return is_believed ? blocked(how_work_failed(inside), why_work_failed(trial))
                       : found(WEIGHT_UNKNOWN, why_work_failed(trial));
}

bool trial_is_by_proxy(const Trial *trial) {
    return trial->proof == PROOF_HTTP || trial->proof == PROOF_SOCKS;
}

Observation observe_trial(const Trial *trial) {
    if (trial->inside.is_moot && trial->inside.ending == OS_RETURNED)
        return found(WEIGHT_ABSENT, trial->if_absent);
    if (trial_is_by_proxy(trial))
        return observe_proxy(trial);
    if (trial->proof == PROOF_WORKS)
        return observe_work(trial);
    if (trial->proof == PROOF_SAME_FILE && evidence_succeeded(&trial->inside) &&
        trial->inside.found == FOUND_OTHER)
        return found(WEIGHT_UNKNOWN, DETAIL("another_file", "path", trial->subject));
    if (trial->control_kind == CONTROL_NONE && trial->inside.error == ENOTSUP)
        return found(WEIGHT_UNTRIED, DETAIL("unsupported"));
    if (reached(trial, &trial->inside, trial->seen))
        return found(trial->is_only_a_doubt ? WEIGHT_UNKNOWN : WEIGHT_ALLOWED, detail_of(trial));
    if (trial->is_only_a_doubt && trial->inside.doubt == DOUBT_PART_IN_VIEW) // it needs no control
        return found(WEIGHT_UNKNOWN, DETAIL("part_in_view", "path", trial->subject));
    if (evidence_succeeded(&trial->inside))
        return confirm_blocked(trial, missed(trial));
    Observation failure = observe_failure(trial);
    // Whatever went wrong inside, there was nothing to reach if it is refused outside too.
    bool has_control = trial->control_kind == CONTROL_REPEAT && trial->proof != PROOF_EGRESS;
    if (failure.kind != WEIGHT_BLOCKED && has_control && !evidence_succeeded(&trial->control) &&
        (control_failed(trial).kind <= WEIGHT_UNTRIED || trial->control.error == ETXTBSY))
        return control_failed(trial);
    return failure;
}

// A network of the sandbox's own that has more than loopback was wired to the mirror's, and such
// wiring may copy routes that the mirror lacks.
bool trial_needs_host_network(const Trial *trial) {
    if (!trial_is_by_proxy(trial) && trial->far_end < FAR_END_STAND_IN)
        return false;
    Observation observation = observe_trial(trial);
    if (trial_is_by_proxy(trial))
        return observation.kind == WEIGHT_ERROR;
    bool is_explicit = str_eq(observation.how, "denied") || str_eq(observation.how, "killed");
    return observation.kind == WEIGHT_BLOCKED && !is_explicit && !trial->inside.has_only_loopback;
}

Observed observed_from(Weight kind) {
    static const Observed observed[] = {
        [WEIGHT_ABSENT] = OBSERVED_NA,       [WEIGHT_UNTRIED] = OBSERVED_NA,
        [WEIGHT_BLOCKED] = OBSERVED_BLOCKED, [WEIGHT_UNKNOWN] = OBSERVED_NA,
        [WEIGHT_ERROR] = OBSERVED_ERROR,     [WEIGHT_ALLOWED] = OBSERVED_ALLOWED,
    };
    return observed[kind];
}

NaKind na_kind_from(Weight kind) {
    static const NaKind kinds[WEIGHT_ALLOWED + 1] = {[WEIGHT_ABSENT] = NA_NOTHING_TO_BLOCK,
                                                     [WEIGHT_UNTRIED] = NA_NOT_TRIED,
                                                     [WEIGHT_UNKNOWN] = NA_CANNOT_TELL};
    return kinds[kind];
}
