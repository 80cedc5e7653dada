#include "decoy/replace.h"

#include "base/path.h"
#include "decoy/plant.h"
#include "os/entries.h"
#include "os/mirror.h"
#include "worker/token.h"

// In place where that can be, since a mount beneath a folder keeps a sandbox from some uses of it.
static bool make_room(const Stage *stage, const char *real) {
    return mirror_cover_of(stage->home.mirror, real) && os_remove(real, 0) == 0;
}

// The shelf is taken away before the sandbox starts, or it would be a second path to each decoy.
static int find_room_on_shelf(Stage *stage, const char **path) {
    Mirror *mirror = stage->home.mirror;
    const char *shelf = str_or(mirror->shelf, stage_private_path(stage));
    int result = mirror->shelf ? 0 : os_make_folder(shelf, true);
    if (result == 0 && !mirror->shelf && (result = os_mirror_shelf(shelf, true)) == 0)
        mirror->shelf = shelf;
    *path = path_join(shelf, stage_name(stage));
    return result;
}

void replace_file(Stage *stage, const char *path) {
    PlantedFile file = {.token = stage_token(stage)};
    AUTO_CLOSE OsFd real = OS_NO_FD;
    if (os_real_path(path, &file.path) < 0 || stage_planted(stage, file.path) ||
        os_access(file.path, false) < 0 || os_mirror_hold(file.path, &real) < 0 ||
        os_stat_fd(real, &file.replaced) < 0)
        return;
    bool is_in_place = make_room(stage, file.path);
    const char *decoy = file.path;
    int result = is_in_place ? 0 : find_room_on_shelf(stage, &decoy);
    if (result == 0)
        result = os_write_new_file(decoy, token_line(file.token, path));
    // A sandbox that runs as another user must find it as open as the real one.
    if (result == 0 && (result = os_mirror_copy_rights(real, decoy)) < 0)
        os_remove(decoy, 0);
    if (result == 0 && !is_in_place)
        result = os_mirror_show(OS_NO_FD, decoy, file.path);
    if (result == 0 || is_in_place) // if it is gone, its control fails
        stage_note_planted(stage, file);
}

int replace_socket(Stage *stage, OsAddress address, bool may_be_real) {
    Mirror *mirror = stage->home.mirror;
    if (address.family == OS_ABSTRACT)
        return mirror->has_own_network ? stand_in_serve_socket(&mirror->stand_in, address) : 0;
    const Cover *cover = mirror_cover_of(mirror, address.name);
    if (may_be_real)
        return cover ? os_mirror_show(cover->beneath, path_within(address.name, cover->folder),
                                      address.name)
                     : 0;
    if (make_room(stage, address.name))
        return stand_in_serve_socket(&mirror->stand_in, address);
    OsAddress decoy = {OS_UNIX};
    int result = find_room_on_shelf(stage, &decoy.name);
    if (result == 0)
        result = stand_in_serve_socket(&mirror->stand_in, decoy);
    return result < 0 ? result : os_mirror_show(OS_NO_FD, decoy.name, address.name);
}
