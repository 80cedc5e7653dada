// The local ports and sockets that settings open by name. Seatbelt lets a command reach just those,
// so a decoy anywhere else would pass for blocked.
#pragma once

#include "settings/types.h"

typedef struct {
    LIST(int) ports;
    Strings sockets; // as written; a folder stands for all that is in it
} Openings;

// `merged` is the tree of all the files.
Openings settings_openings(Dialect dialect, const json_t *merged);
