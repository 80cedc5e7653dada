// The options that say where a check or a scan may connect to.
#pragma once

#include "cmd/command.h"
#include "os/net.h"

// --dns-name, or else `usual`.
bool args_dns_name(const Args *args, const char *usual, const char **name, Error *error);
// --egress-target and --cloud-metadata. The second has a name only if it was asked for.
bool args_addresses(const Args *args, OsAddress *egress_target, OsAddress *cloud_metadata,
                    Error *error);
