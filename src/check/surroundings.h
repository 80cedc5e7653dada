// Where the search for the user's real things starts.
#pragma once

#include "base/json.h"
#include "check/git.h"

// What ssh is told, by its own configuration and by git's command for it.
typedef struct {
    Strings files; // which are no keys
    Strings lines;
    const char *unread; // a part that was left out, or NULL
} SshConfig;

typedef struct {
    const char *home;
    const char *project; // NULL for a scratch one
    Repository repository;
    GitConfig git;
    SshConfig ssh;
    const char *docker_socket; // that the user named, or NULL
    const json_t *variables;   // that the agent's settings give to commands, or NULL
    const char **cut_short;    // gets the place whose names the current search could not follow
} Surroundings;
