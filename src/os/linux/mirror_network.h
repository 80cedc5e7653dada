// The mirror's network. Both need the capabilities of its namespace.
#pragma once

#include "os/net.h"

int linux_make_every_address_local(void);
int linux_listen_everywhere(OsFamily family, OsTransport transport, int port, OsSocket *listener);
