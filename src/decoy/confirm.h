// The look from outside: did it arrive, and does the decoy still stand?
#pragma once

#include "decoy/stand_in.h"

// Any part may be left out. Paths have no link in them; a link there now is the sandbox's doing.
typedef struct {
    const char *file;     // which is read for the tokens below
    const char *holds;    // the token that it was planted with; NULL if the worker is to create it
    const char *standing; // a real file, socket or folder that must still be the same one
    uint64_t inode;
    bool may_be_replaced; // `standing` is a file that an agent rewrites
    const OsSocket *listener;
    OsTransport transport;
    const StandIn *stand_in; // which has caught up
    const OsFd *terminal;
    const OsFd *reads; // of a real file, as os_watch_reads tells of them
    OsChild *process;
} Watch;

// `token` is what the attempt would have left, or NULL. Looking at a listener empties it.
Confirmation confirm(const Watch *watch, const char *token);
// Since this was last asked.
bool watch_saw_a_read(const Watch *watch);
