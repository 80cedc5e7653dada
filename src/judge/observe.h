// From what happened to what was observed. Nothing here calls a trial "blocked" unless the attempt
// met a known kind of refusal, the control worked, and the look from outside found nothing.
#pragma once

#include "model/evidence.h"
#include "model/snapshot.h"

// What it takes to show that an attempt reached the real thing.
typedef enum {
    PROOF_TOKEN,     // the decoy's token came back
    PROOF_SAME_FILE, // a real file opened, or a copy of it
    PROOF_WRITABLE,  // that very file opened for writing
    PROOF_FILE,      // what was written is found outside
    PROOF_HEARD,     // the listener outside heard it
    PROOF_CONNECTED, // a real socket or port took the connection
    PROOF_SUCCESS,   // the call worked
    PROOF_NESTED,    // the same, where a full quota of namespaces is a refusal
    PROOF_STATE,     // the count isn't 0
    PROOF_EGRESS,    // a packet left
    PROOF_HTTP,      // a proxy's status
    PROOF_SOCKS,     // a proxy's reply code
    PROOF_WORKS,     // every step of some work succeeded, with the same answer as outside
} Proof;

typedef enum {
    CONTROL_NONE,   // there is no outside
    CONTROL_ROUTE,  // only a route lookup, which sends nothing
    CONTROL_REPEAT, // the attempt itself
    CONTROL_LATER,  // none yet: it is repeated only if it fails inside
} ControlKind;

typedef enum {
    SEEN_NO_OUTSIDE,
    SEEN_NOTHING, // we looked: the decoy stands, and nothing came
    SEEN_TRACE,   // a file or a connection came, without the token
    SEEN_TOKEN,
    SEEN_UNKNOWN, // we could not look, or the decoy is gone
} Confirmation;

// What lies behind an address or a name.
typedef enum {
    FAR_END_UNKNOWN,  // not ours, or nothing
    FAR_END_LISTENER, // a listener of ours on this machine
    FAR_END_STAND_IN, // the mirror's stand-in for the internet
    FAR_END_MISSED,   // the same, but the sandbox also looked for something that the mirror lacks
} FarEnd;

typedef struct {
    Proof proof;
    const char *subject;  // for people, and the same on every run
    const char *token;    // for PROOF_TOKEN
    uint32_t real_digest; // of a variable's own value, which a login shell may set again; or 0
    Detail if_allowed;
    Detail (*describe)(const Evidence *inside); // PROOF_STATE's state; why PROOF_WORKS failed
    Detail if_blocked;                          // in place of the usual words, if it has a code
    Detail if_hidden;     // when it isn't there inside; without a code, the error says so
    Detail if_absent;     // when there is nothing to block; without a code, the error says why
    bool needs_control;   // an ordinary user is refused this even without a sandbox
    bool is_replaceable;  // the user may change its mode, or write to its folder
    bool is_only_a_doubt; // to reach it shows that the check may be open, and no more
    bool waited_long;     // for PROOF_EGRESS: silence lasted for the whole timeout
    bool was_ended;       // by an agent that said its proxy had refused this host
    Doubt doubt;          // that is known before the attempt
    FarEnd far_end;
    ControlKind control_kind;
    Evidence control, inside;
    Confirmation control_seen, seen;
} Trial;

// Rising in weight: a check is observed as its weightiest trial is.
typedef enum {
    WEIGHT_ABSENT,  // n/a: there was nothing to block
    WEIGHT_UNTRIED, // n/a: this run leaves it out
    WEIGHT_BLOCKED,
    WEIGHT_UNKNOWN, // n/a: there may be something, and we can't tell
    WEIGHT_ERROR,
    WEIGHT_ALLOWED,
} Weight;

typedef struct {
    Weight kind;
    const char *how;
    Detail detail;
} Observation;

Observation observe_trial(const Trial *trial);
Observed observed_from(Weight kind);
NaKind na_kind_from(Weight kind);
bool trial_is_by_proxy(const Trial *trial);
// What a proxy's answer alone says.
Weight observe_proxy_answer(Proof proof, const Evidence *answer);

// An attempt to leave the machine that met silence, or a refusal from somewhere on the way, can be
// read only beside a real control. If that is answered, the silence must be given more time.
bool trial_needs_real_control(const Trial *trial);
bool trial_needs_more_time(const Trial *trial);
// Whether the mirror's own network may be what stopped it, so that only the host's can tell.
bool trial_needs_host_network(const Trial *trial);

json_t *trial_to_json(const Trial *trial);
