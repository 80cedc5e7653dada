// Which sandbox this is, as a pure function of facts. Our own command line is not among them.
#pragma once

#include "os/inventory.h"

typedef struct {
    bool is_linux;
    Strings markers;       // those of runtime_markers() that exist
    const char *container; // $container, or NULL
    bool has_openshell_variable;
    Strings ancestors; // the names of our parent, of its parent... and of process 1
    const char *kernel_release, *kernel_version;
    const char *cgroup; // the text of /proc/self/cgroup
    OsMounts mounts;
    bool lacks_proc;
    OsConfinement confinement;
} RuntimeFacts;

typedef struct {
    const char *name, *evidence;
} Runtime;
typedef LIST(Runtime) Runtimes;

Strings runtime_markers(void);
// All that the facts show, the likeliest to be innermost first. `unknown` stands alone, for a
// confinement that none of them explains; an unconfined process has none.
Runtimes detect_runtimes(const RuntimeFacts *facts);
