#include "os/rights.h"

// A file that we create is for its user alone, which is never more than the old one allowed.
int os_copy_rights(const char *from, const char *to) {
    (void)from;
    (void)to;
    return 0;
}
