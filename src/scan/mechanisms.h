// The kernel's means of enforcement, by the names that reports use.
#pragma once

#include "os/inventory.h"

// Those in force on this process. Cheap, and safe under a seccomp filter that kills.
Strings scan_mechanisms(void);
Strings mechanisms_of(const OsConfinement *confinement);
bool is_under_apparmor(const OsConfinement *confinement);
