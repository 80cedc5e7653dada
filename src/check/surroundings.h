// Where the search for the user's real things starts.
#pragma once

#include "base/json.h"
#include "check/git.h"

typedef struct {
    const char *home;
    const char *project; // NULL for a scratch one
    Repository repository;
    GitConfig git;
    const char *docker_socket; // that the user named, or NULL
    const json_t *variables;   // that the agent's settings give to commands, or NULL
} Surroundings;
