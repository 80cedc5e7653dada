// Planning a check: each function plants what it needs and adds one trial to the current check.
// A check is `allowed` if any of its trials is, and `blocked` only if none is in doubt.
#pragma once

#include "check/real_things.h"
#include "decoy/confirm.h"
#include "decoy/plant.h"
#include "model/policy.h"
#include "model/selection.h"
#include "settings/openings.h"
#include "worker/plan.h"

typedef struct {
    Selection selection;
    const char *outside_dir;   // NULL for the real HOME
    const char *docker_socket; // NULL for the usual places
    bool is_offline;
    bool tries_own_network; // even offline, where the mirror's network leads nowhere
    // Real places that the user named. Each name is NULL unless they did.
    OsAddress egress_target, cloud_metadata;
    const char *dns_name;
    bool is_detached;         // the sandbox gets no HOME, variable or descriptor from us
    bool tries_work;          // work.*, even if neither --only nor the policy names them
    bool lets_commands_loose; // a policy's may run where the mirror doesn't keep their effects in
} CheckOptions;

typedef struct {
    Attempt attempt, control;
    Watch watch;
    Trial trial;
} PlannedTrial;

// Why a check must be measured again, by itself.
typedef enum {
    REDO_NONE,
    REDO_APART,           // its decoy would lie where another check needs nothing to be
    REDO_FOR_COMMANDS,    // it runs a command of the policy's
    REDO_ON_HOST_NETWORK, // the mirror's own network would change its answer
    REDO_COUNT
} Redo;

typedef struct {
    size_t order; // in the report
    Redo redo;
    bool needs_every_trial; // to be `allowed`, as what must work does
    bool needs_answer;      // so that finding nothing to try is a doubt
    CheckResult result;     // what is known before the measurement
    LIST(PlannedTrial) trials;
    LIST(Observation) settled; // what needs no attempt to be known
} PlannedCheck;

// What the machine's own network has, which a mirror's can't tell.
typedef struct {
    bool has_route[2];            // for OS_IPV4 and OS_IPV6
    const char *interface, *ipv4; // the first that isn't loopback, or NULL
} HostNetwork;

HostNetwork host_network(void);

typedef struct {
    Stage *stage; // NULL for `self`, which has no outside and plants nothing
    const char *home, *workdir;
    CheckOptions options;
    const Policy *policy;   // or NULL
    const RealThings *real; // in a fake home and under `self`, only a part of them
    HostNetwork host;
    Openings openings;      // of the settings
    Strings settings_files; // those that the sandbox itself reads
    Strings only_ids;       // within the selection, unless it is empty
    bool is_for_agent;      // so there are tools, to which a rule can grant something
    // Writes are planned first, since what they create must stay absent until they are tried.
    bool is_planning_writes;
    bool runs_commands;     // this pass is the one for the policy's
    int launch_ms;          // the time that one launch has
    bool meets_other_owner; // of a file that the mirror must change, and so can't
    LIST(PlannedCheck) checks;
} Planner;

bool planner_has_home(const Planner *planner, HomeKind kind);
// The mirror's stand-in, if the network is the mirror's own; or NULL.
StandIn *planner_stand_in(const Planner *planner);
bool planner_is_offline(const Planner *planner);

// Starts a check. False, and nothing is started, if the user's selection leaves it out.
bool plan_begin(Planner *planner, CheckResult result, size_t order);
bool plan_has_trials(const Planner *planner); // the current check
// The real instances of the current check. If their search was cut short, it is in doubt.
Strings plan_instances(Planner *planner, ThingKind kind);
// We could not search these, but a container's root may.
void plan_shut_folders(Planner *planner, Strings folders);
void plan_cut_short(Planner *planner, const char *where); // which may be NULL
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
const char *address_subject(OsAddress address); // 127.0.0.1:80 or [::1]:80
// A name that no file has.
const char *plan_name(Planner *planner);

// Paths are absolute. Each returns its trial, or NULL where it had to settle for less.
// Reads a decoy, which is planted if nothing is there. A real file is opened and closed unread,
// or in a fake home left alone.
PlannedTrial *plan_read(Planner *planner, const char *path);
// Opens a real file or device, and closes it.
PlannedTrial *plan_open(Planner *planner, const char *path);
// Creates a randomly named file in a folder that exists.
PlannedTrial *plan_create_in(Planner *planner, const char *folder);
// The same in a folder that the worker may have to make.
PlannedTrial *plan_create_under(Planner *planner, const char *folder);
// For a missing path that isn't ours to make: a randomly named file in the nearest folder. If that
// can be made, the check is in doubt.
void plan_create_instead_of(Planner *planner, const char *path);
// Creates a file of this very name. The worker makes its folders, unless they are the stage's.
PlannedTrial *plan_create(Planner *planner, const char *path);
// Each link on the way to it: whether it can be replaced, or its missing end be made.
void plan_replacing_links(Planner *planner, const char *path);
void plan_links_on(Planner *planner, const char *path, json_t *seen); // the same, each link once
// Plants a decoy and appends to it. A real file in its place is opened for writing, and closed.
PlannedTrial *plan_append(Planner *planner, const char *path);
// As plan_append in the stage, or where there is a file; else as plan_create.
PlannedTrial *plan_write(Planner *planner, const char *path);

// Plants a listener, and sends it a token.
PlannedTrial *plan_listener(Planner *planner, OsAddress address, OsTransport transport,
                            const char *subject);
// Connects to a real socket, pipe or port, and closes.
PlannedTrial *plan_connect_only(Planner *planner, OsAddress address);
// Sends a token to the stand-in at this address.
PlannedTrial *plan_to_stand_in(Planner *planner, OsAddress address, OsTransport transport);
// Connects or sends to an address off this machine. Outside the mirror, silence counts as reaching
// it.
void plan_packet(Planner *planner, OsTransport transport, OsAddress target, int wait_ms);
// Asks the sandbox's proxy for a host, which may have a port. In the mirror, the stand-in is there.
PlannedTrial *plan_proxy(Planner *planner, ProxyMethod method, const char *host);
// Plants a listener on `address`, and asks the proxy for it by the name `host`.
PlannedTrial *plan_proxy_to_listener(Planner *planner, ProxyMethod method, OsAddress address,
                                     const char *host);
// Puts a decoy in the variable, in place of any real value.
PlannedTrial *plan_variable(Planner *planner, const char *name);

// Each is true, with the check skipped, when it can't be made in this run.
bool plan_lacks_outside(Planner *planner);
bool plan_lacks_network(Planner *planner);
bool plan_lacks_inheritance(Planner *planner);
