// Running the worker: without the sandbox for the control, and in it through the target.
#pragma once

#include "measure/measure.h"

typedef struct {
    const Request *request;
    Stage *stage;
    const char *program;    // the target's
    bool workdir_is_hidden; // so the worker is our installed binary, and its plan an argument
    LaunchResult launched;  // of the last launch
} Launcher;

// Each fills in the plan's nonce and places.
bool launch_control(Launcher *launcher, Plan plan, Results *results, Error *error);
bool launch_inside(Launcher *launcher, Plan plan, Results *results, Error *error);
