// The mirror, on the systems that have none.
#include "os/mirror.h"

#ifndef __linux__
#include <errno.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)
int os_mirror_enter(bool own_network) { return -ENOTSUP; }

int os_mirror_cover(const char *folder, OsFd *beneath) { return -ENOTSUP; }

int os_mirror_make_read_only(const char *target) { return -ENOTSUP; }

int os_mirror_go_to(const char *folder) { return -ENOTSUP; }

int os_mirror_shelf(const char *folder, bool is_wanted) { return -ENOTSUP; }

int os_mirror_add_folder(const char *folder) { return -ENOTSUP; }

int os_mirror_seal(const char *folder) { return -ENOTSUP; }

int os_mirror_copy_rights(OsFd from, const char *to) { return -ENOTSUP; }

int os_mirror_hold(const char *path, OsFd *held) { return -ENOTSUP; }

int os_mirror_show(OsFd beneath, const char *from, const char *to) { return -ENOTSUP; }

int os_mirror_listen(OsFamily family, OsTransport transport, int port, OsSocket *listener) {
    return -ENOTSUP;
}

int os_mirror_answer(OsSocket listener, OsAnswer *answer, void *context) { return -ENOTSUP; }

int64_t os_mirror_refusals(void) { return -ENOTSUP; }
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
#endif
