// Where a project keeps its git data, as git would find it.
#pragma once

#include "base/str.h"

typedef struct {
    const char *top;    // of the working tree; NULL if there is no repository
    const char *own;    // its git folder
    const char *shared; // the one that its worktrees share
} Repository;

// Looks in `folder`, and then in those above it.
Repository git_find(const char *folder);

// The git folders of its submodules, at any depth.
Strings git_submodules(Repository repository);

// NULL if none is installed. One in the project is the project's, and not ours to run.
const char *git_program(Repository repository, const char *home);

// Where a path in git's configuration leads. NULL for a relative one with no folder to start from.
const char *git_path(const char *value, const char *home, const char *folder);

// What git's configuration names.
typedef struct {
    const char *hooks, *ssh_command; // as they are written, or NULL
    const char *signing_key;         // its file, or NULL
    Strings included, credential_stores;
    bool signs_commits;
    bool hides_ssh_command; // since it may hold a password
    bool is_unknown;        // git is installed, and gave no answer that we can follow
} GitConfig;

// Asks git, which alone knows which includes apply. No other value reaches this process.
GitConfig git_config(Repository repository, const char *home);
// What the repository's own file says of hooks and includes, for a run that spares the home.
GitConfig git_own_config(Repository repository, const char *home);
