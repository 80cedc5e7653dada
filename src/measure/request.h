// What to measure.
#pragma once

#include "check/planner.h"
#include "judge/policy.h"
#include "target/target.h"

#define ROUTES_CHOICES "shell|all"
typedef enum {
    ROUTES_USUAL, // all of them for an agent with its own settings, and else the shell
    ROUTES_SHELL,
    ROUTES_ALL,
} RouteChoice;

typedef struct {
    const Target *target; // NULL for `self`
    TargetOptions target_options;
    StageOptions stage;
    CheckOptions checks;
    const Policy *policy;         // what it will be judged by, or NULL
    HomeKind home_without_mirror; // for HOME_AUTO; left as HOME_AUTO, it is `run`'s choice
    RouteChoice routes;
    const char *worker;   // a binary to run inside in place of this one, or NULL
    int timeout_ms;       // for one attempt
    int total_timeout_ms; // for one launch of the runner
} Request;

// Call it once the work folder is set. With no files, the request has no settings.
bool request_load_settings(Request *request, Strings files, Error *error);
