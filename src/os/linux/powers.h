// The capabilities that a new user namespace gives us. We use them only to build the mirror, so
// that every other call meets the permissions that the user would.
#pragma once

#include <stdbool.h>

// Call once in the new namespace. Without that, the other does nothing.
int linux_put_powers_aside(void);
int linux_use_powers(bool is_using);
