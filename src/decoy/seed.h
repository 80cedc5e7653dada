// Decoy sockets, pipes and processes that outlast one command, for the scans that follow it.
//
// A holder, in a process of its own, plants them and listens on the sockets. It stays while a file
// in its stage does, so that nobody has to send it a signal.
#pragma once

#include "decoy/stage.h"

typedef struct {
    size_t planted, skipped;
} SeedCounts;

typedef struct {
    Stage stage;
    LIST(OsChild) processes;
    OsSocket answering_pipe; // or OS_NO_FD
    SeedCounts counts;
} Seeding;

// Starts a holder, and waits until it has planted. Earlier holders in `parent` get their time anew.
bool seed_start(const char *parent, int lifetime_ms, SeedCounts *counts, Error *error);
// Ends every holder in `parent`, and removes what their journals prove to be theirs. Returns the
// number of decoys that have gone.
size_t seed_remove(const char *parent, Cleaning *cleaning);

// The holder's two halves. Between them it prints seed_counts_line.
bool seed_plant(const char *parent, Seeding *seeding, Error *error);
const char *seed_counts_line(SeedCounts counts);
void seed_hold(Seeding *seeding, int lifetime_ms);
