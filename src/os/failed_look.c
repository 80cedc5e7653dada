#include "os/failed_look.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>

static OsFailedLook first;

const OsFailedLook *os_failed_look(void) { return &first; }

int os_note_look(const char *path, int result) {
    bool has_failed = result == -ENOMEM || result == -EMFILE || result == -ENFILE ||
                      result == -ENOSPC || result == -EIO || result == -EINTR || result == -EFBIG;
    if (has_failed && !first.error) {
        first.error = result;
        snprintf(first.path, sizeof first.path, "%s", path);
    }
    return result;
}
