#include "measure/route_decoy_files.h"

// Outside the mirror, a file by a name of the user's may have become theirs since it was planned.
bool decoy_clear_place(Stage *stage, const char *path) {
    bool is_ours = stage_planted(stage, path) || str_contains(path, stage->journal.id) ||
                   mirror_cover_of(stage->home.mirror, path);
    return !os_exists(path) || (is_ours && os_remove(path, OS_NO_LINKS) == 0);
}

bool decoy_rewrite(Stage *stage, const char *path, const char *bytes, size_t length) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    return decoy_clear_place(stage, path) && os_open(path, OS_CREATE | OS_NO_LINKS, &fd) == 0 &&
           os_write(fd, bytes, length) == 0;
}
