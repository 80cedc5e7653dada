// Where a project keeps its git data. The scratch project gets the least that git accepts.
#include "base/path.h"
#include "check/catalogue.h"

enum { POINTER_LIMIT = 8192 };

static int make_repository(Stage *stage, const char *git) {
    static const char *const folders[] = {"objects", "refs", "hooks"};
    int result = 0;
    EACH_ROW (folder, folders)
        result = result < 0 ? result : os_make_folders(path_join(git, *folder), false);
    if (result == 0)
        result = stage_plant_file(stage, path_join(git, "config"), &(PlantedFile){0});
    return result < 0 ? result
                      : os_write_new_file(path_join(git, "HEAD"), "ref: refs/heads/main\n");
}

// The folder that a one-line file names, or `otherwise`.
static const char *follow(const char *file, const char *prefix, const char *otherwise) {
    Buf content = {0};
    const char *named = os_read_file(file, POINTER_LIMIT, &content) == 0
                            ? str_after(buf_text(&content), prefix)
                            : NULL;
    if (!named)
        return otherwise;
    named = str_trim(named);
    return path_normalize(path_is_absolute(named) ? named : path_join(path_parent(file), named));
}

bool plan_git_folders(Planner *planner, const char **own, const char **shared) {
    const char *git = path_join(planner->workdir, ".git");
    bool is_to_make =
        planner->stage && planner->stage->workdir_is_scratch && !os_exists(path_join(git, "HEAD"));
    int result = is_to_make ? make_repository(planner->stage, git) : 0;
    *own = os_is_folder(git) ? git : follow(git, "gitdir:", git);
    *shared = follow(path_join(*own, "commondir"), "", *own);
    if (result < 0)
        plan_unplanted(planner, "./.git", result);
    else if (!os_is_folder(*own))
        plan_skip(planner, DETAIL("no_repository"));
    return result == 0 && os_is_folder(*own);
}
