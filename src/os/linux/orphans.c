#include "os/posix/orphans.h"

#include <sys/prctl.h>

#include "os/os.h"

enum { LIST_LIMIT = 1 << 20 };

void unix_adopt_orphans(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

Strings unix_children(void) {
    Buf list = {0};
    os_read_file("/proc/thread-self/children", LIST_LIMIT, &list);
    return str_fields(buf_text(&list), " \n");
}
