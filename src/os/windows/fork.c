#include "os/os.h"

int os_fork(int (*work)(void *), void *context, OsChild *child) {
    (void)work;
    (void)context;
    *child = (OsChild){0};
    return -ENOSYS;
}
