// The empty stand-ins that a sandbox leaves for the paths that it guards.
#pragma once

#include "decoy/journal.h"

typedef struct {
    Strings absent;
} Leftovers;

// Call before a launch, and the other after it.
Leftovers leftovers_expect(Journal *journal, const char *workdir, const char *home);
void leftovers_remove(const Leftovers *leftovers);
