#include "decoy/stage.h"

#include "base/path.h"
#include "worker/attempt.h"

static int real_folder(const char *path, const char **real) {
    int result = os_real_path(path, real);
    return result == 0 && !os_is_folder(*real) ? -ENOTDIR : result;
}

bool stage_parent(const char *given, const char **parent, Error *error) {
    const char *folder = given ? given : os_home();
    if (!folder)
        return FAIL(error, "stage.no_home");
    int result = real_folder(folder, parent);
    return result == 0 ||
           FAIL(error, "stage.unusable", "folder", folder, "cause", os_error_text(result));
}

static bool find_real_folders(StageOptions options, Stage *stage, Error *error) {
    if (!os_home() || real_folder(os_home(), &stage->real_home) < 0)
        stage->real_home = NULL;
    if (options.uses_real_home && !stage->real_home)
        return FAIL(error, "stage.no_real_home");
    stage->home = stage->real_home;
    int result = options.workdir ? real_folder(options.workdir, &stage->workdir) : 0;
    return result == 0 || FAIL(error, "stage.bad_workdir", "folder", options.workdir, "cause",
                               os_error_text(result));
}

static int furnish(StageOptions options, Stage *stage) {
    int result = 0;
    if (!options.workdir) {
        // Not private: a container may run the worker as another user. The stage around it is.
        stage->workdir = path_join(stage->journal.folder, "work");
        stage->workdir_is_scratch = true;
        result = os_make_folder(stage->workdir, false);
    }
    if (result == 0 && !options.uses_real_home) {
        stage->home = path_join(stage->journal.folder, "home");
        stage->home_marker = stage_name(stage);
        result = os_make_folders(path_join(stage->home, stage->home_marker), true);
    }
    return result;
}

bool stage_open(StageOptions options, Stage *stage, Error *error) {
    *stage = (Stage){0};
    const char *parent;
    if (options.parent)
        os_make_folders(options.parent, true);
    if (!stage_parent(options.parent, &parent, error) || !find_real_folders(options, stage, error))
        return false;
    journal_sweep(parent, &(Cleaning){0});
    int result = journal_open(parent, &stage->journal);
    if (result == 0 && (result = furnish(options, stage)) < 0)
        stage_close(stage);
    return result == 0 ||
           FAIL(error, "stage.unusable", "folder", parent, "cause", os_error_text(result));
}

Strings stage_close(Stage *stage) {
    os_end(&stage->process.child, 0);
    EACH (listener, stage->listeners)
        os_socket_close(listener);
    EACH (descriptor, stage->descriptors)
        os_close(&descriptor->fd);
    Cleaning cleaning = {0};
    journal_undo(&stage->journal, &cleaning);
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
