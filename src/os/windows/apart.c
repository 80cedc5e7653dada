#include "os/apart.h"

int os_apart_start(const char *(*work)(void *), void *context, OsApart *apart) {
    apart->text = work(context);
    return 0;
}

int os_apart_finish(OsApart *apart, Buf *answer) {
    buf_add(answer, apart->text);
    return 0;
}
