// The local ports and sockets that settings open by name. Seatbelt or a proxy lets a command reach
// just those, so a decoy anywhere else would pass for blocked.
#pragma once

#include "settings/types.h"

// A rule that allows `localhost` or an address, which may be this machine's.
typedef struct {
    const char *host; // an IPv6 address has no brackets
    int port;         // 0 for any
} AllowedAddress;

typedef struct {
    LIST(int) ports;
    LIST(AllowedAddress) addresses;
    Strings sockets; // as written; a folder stands for all that is in it
} Openings;

Openings settings_openings(const Settings *settings);
