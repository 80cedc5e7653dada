// What the attempts at everyday work share, and what their planning must know of them.
#pragma once

#include "worker/try.h"

// The first of `choices`, separated by '|', that means something in this environment. Each starts
// with ~ or $NAME. NULL if none does.
const char *chosen_folder(const char *choices, const char *home);

// Makes a folder with the attempt's name in `parent`, and any that are missing above it, and
// removes them again.
bool try_make_briefly(const Try *try, const char *parent);
// Names the file that is in the way.
void try_blame(const Try *try, const char *path);
// The project, as it is called inside.
const char *try_project(const Try *try);
// Runs a program to its end. True if that was a success.
bool try_program(const Try *try, const OsSpawn *spawn, OsChild *child);
