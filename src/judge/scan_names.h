// Names without the parts that change by themselves, so that two scans can be compared.
#pragma once

#include "base/str.h"

// With '*' for each pid, digest and random string: /tmp/ssh-*/agent.*
const char *stable_name(const char *name);
// From ~ or from the project's folder (./), whichever is nearer. `project` may be NULL.
const char *portable_path(const char *path, Strings homes, const char *project);
// The home folder that a path lies in by convention, or NULL.
const char *conventional_home(const char *path);
// The name of the program that a command line runs.
const char *program_of(const char *command);
