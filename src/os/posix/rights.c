#include "os/rights.h"

#include <sys/stat.h>

#include "os/posix/posix.h"

int os_copy_rights(const char *from, const char *to) {
    struct stat old, new;
    if (stat(from, &old) < 0 || stat(to, &new) < 0)
        return -errno;
    bool has_same_owner = old.st_uid == new.st_uid &&old.st_gid == new.st_gid;
    int result = has_same_owner ? 0 : CHECKED(chown(to, old.st_uid, old.st_gid));
    return result < 0 ? result : CHECKED(chmod(to, old.st_mode & 07777));
}
