// On macOS they always go to launchd.
#include "os/posix/orphans.h"

void unix_adopt_orphans(void) {}

Strings unix_children(void) { return (Strings){0}; }
