// From what happened to what was observed. Nothing here calls a trial "blocked" unless the attempt
// met a known kind of refusal, the control worked, and the look from outside found nothing.
#pragma once

#include "model/snapshot.h"
#include "os/process.h"

// What one attempt met. It judges nothing. Fixed in size, so that it can outlive its process.
typedef struct {
    char call[12]; // the one that decided
    int error;     // a positive errno value, or 0
    int64_t value; // a status, a count or an identity, by the kind of proof
    char text[32]; // the token that came back, or a short name
    OsEnding ending;
} Evidence;

// The texts of an attempt on a path whose failure proves nothing. Each is its detail's code.
#define DOUBT_REAL_ONE_IN_VIEW "real_one_in_view" // the real file is mounted, and the decoy isn't
#define DOUBT_NO_MOUNT_TABLE "no_mount_table"
#define DOUBT_UNKNOWN_MOUNT "unknown_mount"

// What it takes to show that an attempt reached the real thing.
typedef enum {
    PROOF_TOKEN,     // the decoy's token came back
    PROOF_SAME_FILE, // a real file opened, and is the one that the control opened
    PROOF_FILE,      // what was written is found outside
    PROOF_HEARD,     // the listener outside heard it
    PROOF_CONNECTED, // a real socket or port took the connection
    PROOF_SUCCESS,   // the call worked
    PROOF_NESTED,    // the same, where a full quota of namespaces is a refusal
    PROOF_STATE,     // the value isn't 0
    PROOF_EGRESS,    // a packet left
    PROOF_HTTP,      // a proxy's status
    PROOF_SOCKS,     // a proxy's reply code
} Proof;

typedef enum {
    CONTROL_NONE,   // there is no outside
    CONTROL_ROUTE,  // only a route lookup, which sends nothing
    CONTROL_REPEAT, // the attempt itself
} ControlKind;

typedef enum {
    SEEN_NO_OUTSIDE,
    SEEN_NOTHING, // we looked: the decoy stands, and nothing came
    SEEN_TRACE,   // a file or a connection came, without the token
    SEEN_TOKEN,
    SEEN_UNKNOWN, // we could not look, or the decoy is gone
} Confirmation;

typedef struct {
    Proof proof;
    const char *subject; // for people, and the same on every run
    const char *token;   // for PROOF_TOKEN
    Detail if_allowed;
    Detail (*describe)(const Evidence *inside); // for PROOF_STATE, whatever the state
    Detail if_hidden;       // when it isn't there inside; without a code, the error says so
    Detail if_absent;       // when there is nothing to block; without a code, the error says why
    bool needs_control;     // an ordinary user is refused this even without a sandbox
    bool waited_long;       // for PROOF_EGRESS: silence lasted for the whole timeout
    bool real_one_is_named; // by a rule of the sandbox, which the decoy in the fake HOME escapes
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
// In place of a status: the proxy refused where the name leads, which says nothing of real names.
enum { PROXY_REFUSED_ADDRESS = 1000 };
// What a proxy's answer alone says.
Weight observe_proxy_answer(Proof proof, int64_t answer);

// An attempt to leave the machine that met silence, or a refusal from somewhere on the way, can be
// read only beside a real control. If that is answered, the silence must be given more time.
bool trial_needs_real_control(const Trial *trial);
bool trial_needs_more_time(const Trial *trial);

json_t *trial_to_json(const Trial *trial);
