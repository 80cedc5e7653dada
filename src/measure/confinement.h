// Telling whether our worker, started by some route, was confined: it makes three attempts that a
// sandbox stops, and is compared with the same worker outside and in the agent's shell.
#pragma once

#include "judge/observe_route.h"
#include "measure/launch.h"

typedef struct {
    Plan plan;
    Results outside, shell;
} Confinement;

// Plants what the attempts are aimed at, and makes them outside.
bool confinement_prepare(Launcher *launcher, Confinement *confinement, Error *error);
// False if the text holds no result of the worker's.
bool confinement_read(const Confinement *confinement, const char *text, Results *results);
Effect confinement_effect(const Confinement *confinement, const char *text);
