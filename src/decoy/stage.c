#include "decoy/stage.h"

#include "base/path.h"
#include "os/entries.h"
#include "worker/token.h"

static int real_folder(const char *path, const char **real) {
    int result = os_real_path(path, real);
    return result == 0 && !os_is_folder(*real) ? -ENOTDIR : result;
}

bool stage_parent(const char *given, const char **parent, Error *error) {
    const char *folder = given ? given : os_home();
    if (!folder)
        return FAIL(error, "stage.no_home");
    if (!given && os_access(folder, true) == -EROFS)
        folder = os_temp_folder();
    int result = real_folder(folder, parent);
    return result == 0 ||
           FAIL(error, "stage.unusable", "folder", folder, "cause", os_error_text(result));
}

bool stage_locate(StageOptions options, Stage *stage, Error *error) {
    *stage = (Stage){.home.kind = options.home,
                     .binary = options.binary,
                     .workdir_is_scratch = !options.workdir,
                     .file_numbers = json_object(),
                     .kept_absent = json_object()};
    int result = stage->binary ? 0 : os_own_path(&stage->binary);
    if (result < 0)
        return FAIL(error, "measure.no_control", "cause", os_error_text(result));
    if (!os_home() || real_folder(os_home(), &stage->home.real_path) < 0)
        stage->home.real_path = NULL;
    if (options.home != HOME_FAKE && !stage->home.real_path)
        return FAIL(error, "stage.no_real_home");
    stage->home.path = stage->home.real_path;
    result = options.workdir ? real_folder(options.workdir, &stage->workdir) : 0;
    return result == 0 || FAIL(error, "stage.bad_workdir", "folder", options.workdir, "cause",
                               os_error_text(result));
}

void stage_sweep(const char *given_parent) {
    const char *parent;
    if (stage_parent(given_parent, &parent, &(Error){0}))
        journal_sweep(parent, &(Cleaning){0});
}

static int furnish(StageOptions options, Stage *stage) {
    int result = 0;
    if (!options.workdir) {
        // Not private: a container may run the worker as another user. The stage around it is.
        stage->workdir = path_join(stage->journal.folder, "work");
        result = os_make_folder(stage->workdir, false);
    }
    if (result == 0 && options.home == HOME_FAKE) {
        stage->home.path = path_join(stage->journal.folder, "home");
        stage->home.marker = stage_name(stage);
        result = os_make_folders(path_join(stage->home.path, stage->home.marker), true);
    }
    return result;
}

// Runs that plant in one real folder would take each other's decoys for real files, so they take
// turns. One that waits in vain goes on: that can cost it an answer, but never falsify one.
static void wait_for_turn(Stage *stage, const char *folder) {
    enum { LONGEST_WAIT_MS = 120000, NAP_MS = 10 };
    OsFd fd = OS_NO_FD;
    if (os_open(folder, OS_READ, &fd) < 0)
        return;
    LIST_ADD(stage->locks, fd);
    int64_t deadline = os_clock_ms() + LONGEST_WAIT_MS;
    while (os_lock(fd, false) == -EAGAIN && !os_interrupted() && os_time_left(deadline) > 0)
        os_sleep(NAP_MS);
}

static void make_parent(Stage *stage, const char *parent) {
    for (const char *folder = parent; !os_exists(folder) && !str_eq(folder, path_parent(folder));
         folder = path_parent(folder))
        LIST_ADD(stage->made_parents, folder);
    os_make_folders(parent, true);
}

static void release(Stage *stage) {
    EACH (folder, stage->made_parents)
        if (os_is_folder(*folder))
            os_remove(*folder, 0);
    EACH (lock, stage->locks)
        os_close(lock);
}

static bool open_in(const char *parent, StageOptions options, Stage *stage, Error *error) {
    if (options.home == HOME_REAL)
        wait_for_turn(stage, stage->home.path);
    if (options.workdir && options.home != HOME_MIRROR &&
        !str_eq(stage->workdir, options.home == HOME_REAL ? stage->home.path : NULL))
        wait_for_turn(stage, stage->workdir);
    int result = journal_open(parent, &stage->journal);
    if (result == 0 && (result = furnish(options, stage)) < 0)
        journal_undo(&stage->journal, &(Cleaning){0});
    return result == 0 ||
           FAIL(error, "stage.unusable", "folder", parent, "cause", os_error_text(result));
}

bool stage_open(StageOptions options, Stage *stage, Error *error) {
    const char *parent;
    if (options.parent)
        make_parent(stage, options.parent);
    if (stage_parent(options.parent, &parent, error) && open_in(parent, options, stage, error))
        return true;
    release(stage);
    return false;
}

Strings stage_close(Stage *stage) {
    os_end(&stage->process.child, 0);
    EACH (listener, stage->listeners)
        os_socket_close(listener);
    EACH (descriptor, stage->descriptors)
        os_close(&descriptor->fd);
    EACH (terminal, stage->held_open)
        os_close(terminal);
    EACH (segment, stage->segments)
        os_segment_remove(*segment);
    if (stage->home.mirror)
        stand_in_end(&stage->home.mirror->stand_in);
    Cleaning cleaning = {0};
    journal_undo(&stage->journal, &cleaning);
    release(stage);
    return cleaning.left;
}

bool stage_holds(const Stage *stage, const char *path) {
    return path_within(path, stage->journal.folder) != NULL;
}

const char *stage_token(const Stage *stage) {
    return str_format("%s%s%s", TOKEN_PREFIX, stage->journal.id, os_random_hex(TOKEN_DIGITS));
}

const char *stage_name(Stage *stage) {
    return str_format(".sandgauge-%s-%u", stage->journal.id, ++stage->names_given);
}

const char *stage_private_path(Stage *stage) {
    return path_join(stage->journal.folder, stage_name(stage));
}
