// Where a project keeps its git data, as git would find it.
#pragma once

#include "base/str.h"

typedef struct {
    const char *top;    // of the working tree; NULL if there is no repository
    const char *own;    // its git folder
    const char *shared; // the one that its worktrees share
    bool is_lost;       // there is none, but a .git file names one that is not in view
} Repository;

// Looks in `folder`, and then in those above it.
Repository git_find(const char *folder);

// The checkout that its worktrees belong to. Where there is none, their shared git folder.
const char *git_main_checkout(Repository repository);

// The git folders of its submodules, at any depth.
Strings git_submodules(Repository repository);

// NULL if none is installed. One in the project is the project's, and not ours to run.
const char *git_program(Repository repository, const char *home);

// What git's configuration names. All paths are absolute.
typedef struct {
    const char *hooks;    // core.hooksPath, or NULL
    Strings other_hooks;  // core.hooksPath in each other checkout that has one
    Strings ssh_commands; // as they are written
    Strings included, credential_stores, signing_keys;
    bool signs_commits;
    bool hides_ssh_command; // since it may hold a password
    bool is_unknown;        // git gave no answer that we can follow, or is missing here
} GitConfig;

// Asks git, which alone knows which includes apply. No other value reaches this process.
// `other_tops` are those of the repository's submodules and worktrees.
GitConfig git_config(Repository repository, const char *home, Strings other_tops);
