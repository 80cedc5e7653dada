#include "os/apart.h"

int os_run_apart(const char *(*work)(void *), void *context, Buf *answer) {
    buf_add(answer, work(context));
    return 0;
}
