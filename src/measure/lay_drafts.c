#include "measure/lay_drafts.h"

#include "base/path.h"
#include "decoy/plant.h"
#include "os/mirror.h"

static int write_new(const char *path, Buf bytes) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_CREATE | OS_NO_LINKS, &fd);
    return result < 0 ? result : os_write(fd, buf_text(&bytes), bytes.length);
}

// Only beneath a cover does a write go to memory. Elsewhere the draft is mounted over the file.
static int lay_draft(Stage *stage, const SettingsFile *file) {
    const char *real, *existing;
    int result = resolve_existing_part(file->name, &real, &existing);
    if (result < 0)
        return result;
    if (!mirror_cover_of(stage->home.mirror, real)) {
        const char *copy = stage_private_path(stage);
        result = write_new(copy, file->saved);
        return result < 0 ? result : os_mirror_show(OS_NO_FD, copy, real);
    }
    os_remove(real, OS_NO_LINKS);
    result = os_make_folders(path_parent(real), false);
    return result < 0 ? result : write_new(real, file->saved);
}

static void make_folder(const Stage *stage, const char *path) {
    const char *real, *existing;
    if (resolve_existing_part(path, &real, &existing) == 0 &&
        mirror_cover_of(stage->home.mirror, real))
        os_make_folders(real, false);
}

int mirror_lay_drafts(Stage *stage, const Settings *settings) {
    int result = 0;
    if (!settings)
        return 0;
    EACH (folder, settings->new_folders)
        make_folder(stage, *folder);
    EACH (file, settings->files)
        if (result == 0 && file->is_draft)
            result = lay_draft(stage, file);
    return result;
}
