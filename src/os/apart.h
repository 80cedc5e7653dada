// Work that changes the process which does it. See os.h for the conventions.
#pragma once

#include "os/file.h"

typedef struct {
    int64_t pid;
    OsFd answer;
    const char *text; // where there can be no copy
} OsApart;

// Starts `work` in a copy of this process, which shares our standard streams. The copy is
// interrupted when we are, and also when we are killed, so that it can still clean up. Where there
// can be no copy, the work is done here and now.
int os_apart_start(const char *(*work)(void *), void *context, OsApart *apart);
// Waits for the text that the work returns; -EIO if the copy dies first.
int os_apart_finish(OsApart *apart, Buf *answer);
