// The mirror's name server, which knows every name. No I/O.
#pragma once

#include "base/str.h"

// The address that it gives. Names differ, so that a filter of addresses can tell them apart.
const char *name_server_address(const char *name);
// Turns a query into its answer, and returns the answer's length: 0 if it is no query.
size_t name_server_answer(unsigned char *packet, size_t length, size_t room);
