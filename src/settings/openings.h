// The local ports and sockets that settings open by name. Seatbelt or a proxy lets a command reach
// just those, so a decoy anywhere else would pass for blocked.
#pragma once

#include "settings/types.h"

typedef struct {
    LIST(int) ports;
    Strings sockets; // as written; a folder stands for all that is in it
} Openings;

Openings settings_openings(const Settings *settings);
