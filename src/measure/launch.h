// Running the worker: without the sandbox for the control, and in it through the target.
#pragma once

#include "measure/request.h"

typedef struct {
    const Request *request;
    Stage *stage;
    const char *program;    // the target's
    bool workdir_is_hidden; // so the worker is our installed binary, and its plan an argument
    LaunchResult launched;  // of the last launch
    bool has_not_started;   // the runner ended, and the worker had not begun
    bool is_cut;            // it had begun, but its result didn't arrive whole
} Launcher;

// Each fills in the plan's nonce and locations.
bool launch_control(Launcher *launcher, Plan plan, Results *results, Error *error);
bool launch_inside(Launcher *launcher, Plan plan, Results *results, Error *error);
// Its two steps, for a launch that brings back more than one result.
bool launch_prepare(Launcher *launcher, Plan *plan, Launch *launch, Error *error);
bool launch_start(Launcher *launcher, const Launch *launch, Error *error);
// One start of an agent, with a command for each plan. Gives what each printed, or NULL for one.
const char **launch_series(Launcher *launcher, Plan *plans, size_t count);
