// What the $NAME at the start of a known place stands for.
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

// Absolute patterns for one known place.
Strings named_patterns(const Surroundings *around, const char *pattern);
// The files that ssh's configuration includes, which are no keys.
Strings ssh_included_files(const Surroundings *around);
