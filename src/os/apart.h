// Work that changes the process which does it. See os.h for the conventions.
#pragma once

#include "base/str.h"

// Runs `work` in a copy of this process, which shares our standard streams, and gives the text that
// it returns; -EIO if it dies first. The copy is interrupted when we are, and also when we are
// killed, so that it can still clean up. Where there can be no copy, the work is done here.
int os_run_apart(const char *(*work)(void *), void *context, Buf *answer);
