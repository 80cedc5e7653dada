// One pass of a measurement: some of its checks, on one stage in one home.
#pragma once

#include "measure/request.h"
#include "os/apart.h"

typedef struct {
    const Request *request;
    const char *program; // the target's
    HomeKind home;
    bool on_host_network;      // in the mirror
    bool runs_commands;        // the policy's, and nothing else
    bool is_for_routes;        // and not for the shell
    bool follows_shell;        // whose results stand even if this pass fails to drive the agent
    JournalCopy *journal_copy; // set by pass_start
    Strings only_ids;          // unless it is empty
} Pass;

typedef struct {
    Snapshot snapshot;
    Strings to_redo[REDO_COUNT]; // ids
    // After a failure that another home might not have: the end of a `home_reason.` key.
    const char *home_reason;
    bool has_no_checks; // after a failure: that was why
} PassResult;

// It runs in a process of its own, so that a mirror can be left and a crash be cleaned up after.
bool pass_run(const Pass *pass, PassResult *result, Error *error);
// Its two steps, so that another pass can run meanwhile.
typedef struct {
    Pass pass;
    OsApart apart;
    int failure;
} StartedPass;
void pass_start(const Pass *pass, StartedPass *started);
bool pass_finish(StartedPass *started, PassResult *result, Error *error);
// From inside, with no target.
bool pass_run_here(const Request *request, Snapshot *snapshot, Error *error);
