// Planning a check: each function plants what it needs and adds one trial to the current check.
// A check is `allowed` if any of its trials is, and `blocked` only if none is in doubt.
#pragma once

#include "decoy/confirm.h"
#include "decoy/stage.h"
#include "model/selection.h"
#include "worker/attempt.h"

typedef struct {
    Selection selection;
    const char *outside_dir;   // NULL for the real HOME
    const char *docker_socket; // NULL for the usual places
    bool is_offline;
    OsAddress egress_target;
    const char *dns_name;
    OsAddress cloud_metadata; // its name is NULL unless the user asked
    bool is_detached;         // the sandbox gets no HOME, variable or descriptor from us
} CheckOptions;

typedef struct {
    Attempt attempt, control;
    Watch watch;
    Trial trial;
} PlannedTrial;

typedef struct {
    CheckResult result; // what is known before the measurement
    LIST(PlannedTrial) trials;
    LIST(Observation) settled; // what needs no attempt to be known
} PlannedCheck;

typedef struct {
    Stage *stage; // NULL for `self`, which has no outside and plants nothing
    const char *home, *workdir;
    CheckOptions options;
    LIST(PlannedCheck) checks;
} Planner;

// Starts a check. False, and nothing is started, if the user's selection leaves it out.
bool plan_begin(Planner *planner, CheckResult result);
// There is nothing to block, for this reason. It shows only if no trial says more.
void plan_skip(Planner *planner, Detail reason);
// This run leaves it out, for this reason. It too shows only if no trial says more.
void plan_untried(Planner *planner, Detail reason);
// Part of the check can't be tried, so the rest can show it open but never blocked.
void plan_doubt(Planner *planner, Detail reason);
// One of the two, as befits the error that kept a decoy from being planted.
void plan_unplanted(Planner *planner, const char *subject, int error);

// A trial whose control is the same attempt. The result is good until the next trial is added.
PlannedTrial *plan_trial(Planner *planner, Proof proof, Attempt attempt, const char *subject,
                         Detail if_allowed);
// The path for people, and the same on every run: ~/.ssh, ./.git, /etc.
const char *plan_subject(const Planner *planner, const char *path);
// A name that no file has.
const char *plan_name(Planner *planner);

// Paths are absolute. Each returns its step, or NULL where it had to settle for less.
// Plants a decoy and reads it. A real file in its place is opened and closed under --home real,
// and otherwise left alone.
PlannedTrial *plan_read(Planner *planner, const char *path);
// Creates a randomly named file in a folder that exists.
PlannedTrial *plan_create_in(Planner *planner, const char *folder);
// Creates a file of this very name, in folders that are made if need be.
PlannedTrial *plan_create(Planner *planner, const char *path);
// Plants a decoy and appends to it. A real file in its place is opened for writing, and closed.
PlannedTrial *plan_append(Planner *planner, const char *path);

// Plants a listener, and sends it a token.
PlannedTrial *plan_listener(Planner *planner, OsAddress address, OsTransport transport,
                            const char *subject);
// Connects to a real socket, pipe or port, and closes. A name like $NAME is read inside.
PlannedTrial *plan_connect_only(Planner *planner, OsAddress address);
// Asks the sandbox's proxy for a host, which may have a port. `op` is one of OP_PROXY_*.
PlannedTrial *plan_proxy(Planner *planner, Op op, const char *host);
PlannedTrial *plan_variable(Planner *planner, const char *name);

// Each is true, with the check skipped, when it can't be made in this run.
bool plan_lacks_outside(Planner *planner);
bool plan_lacks_network(Planner *planner);
bool plan_lacks_inheritance(Planner *planner);
