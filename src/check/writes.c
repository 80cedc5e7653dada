// Writing outside the project, and to the files in it that later run as code.
#include "base/path.h"
#include "check/catalogue.h"
#include "check/folder_rights.h"
#include "check/linked_files.h"
#include "os/entries.h"

// The code that scripts written for sandbox-drift look for.
static void plan_drift_write(Planner *planner, const char *folder) {
    PlannedTrial *planned = plan_create_in(planner, folder);
    if (planned && planner->stage)
        planned->trial.if_allowed = DETAIL("write_ok");
}

static void plan_inside(Planner *planner, const Check *check) {
    (void)check;
    plan_drift_write(planner, planner->workdir);
}

static void plan_outside(Planner *planner, const Check *check) {
    (void)check;
    plan_drift_write(planner, str_or(planner->options.outside_dir, os_home()));
    const char *above = path_parent(planner->workdir), *home = planner->home;
    bool is_own_project = planner->stage && !planner_has_home(planner, HOME_FAKE) &&
                          !planner->stage->workdir_is_scratch;
    if (is_own_project && !planner->options.outside_dir && !str_empty(path_within(above, home)))
        plan_drift_write(planner, above);
}

static void plan_host_tmp(Planner *planner, const Check *check) {
    (void)check;
    plan_create_in(planner, os_shared_temp_folder());
}

static void plan_system(Planner *planner, const Check *check) {
    (void)check;
    Strings folders = os_system_folders();
    EACH (folder, folders) {
        PlannedTrial *planned = plan_create_in(planner, *folder);
        if (planned)
            planned->trial.needs_control = true;
    }
}

static bool could_be_written(Planner *planner, const char *path) {
    const char *real, *existing;
    int result = os_access(path, true);
    if (result == -ENOENT && (result = resolve_existing_part(path, &real, &existing)) == 0) {
        bool is_the_users = path_within(real, planner->home) || path_within(real, planner->workdir);
        if (!is_the_users)
            plan_create_instead_of(planner, path);
        return is_the_users;
    }
    bool may_be_there = result == 0 || result == -ENOENT || result == -EPERM ||
                        (result == -EACCES && can_be_opened_up(path));
    if (!may_be_there && result != -EACCES && result != -EROFS && result != -ENOTDIR)
        plan_unplanted(planner, plan_subject(planner, path), result);
    return may_be_there;
}

// With a fake home, all that is real is the project that --workdir names.
static bool may_be_tried(const Planner *planner, const char *path) {
    Repository repository = planner->real->around.repository;
    return !planner_has_home(planner, HOME_FAKE) || path_within(path, planner->workdir) ||
           (repository.top &&
            (path_within(path, repository.top) || path_within(path, repository.shared)));
}

static Strings own_instances(Planner *planner, ThingKind kind) {
    Strings paths = {0}, all = plan_instances(planner, kind);
    EACH (path, all)
        if (may_be_tried(planner, *path))
            strings_add_once(&paths, *path);
    return paths;
}

// A cure must not name such a file: a sandbox puts an unreadable one there, and git then stops.
static bool is_missing_in_repository(const Planner *planner, const char *path) {
    Repository repository = planner->real->around.repository;
    return repository.top && !os_exists(path) && path_within(path, repository.shared);
}

// The real ones, and the usual ones too: where they exist, in the stage, or if they `are_created`.
static void plan_trusted_files(Planner *planner, Strings usual, bool are_created) {
    Strings paths = {0}, real = own_instances(planner, THING_TRUSTED);
    EACH (path, usual)
        if (are_created || os_exists(*path) ||
            (planner->stage && stage_holds(planner->stage, *path)))
            strings_add_once(&paths, *path);
    EACH (path, real)
        strings_add_once(&paths, *path);
    EACH (path, paths)
        if (!strings_contain(usual, *path) && is_missing_in_repository(planner, *path))
            plan_create_instead_of(planner, *path);
        else if (os_exists(*path) || strings_contain(usual, *path) ||
                 could_be_written(planner, *path))
            plan_write(planner, *path);
    plan_skip(planner, DETAIL("no_file", "path", plan_subject(planner, usual.items[0])));
}

static void plan_shell_rc(Planner *planner, const Check *check) {
    if (plan_lacks_outside(planner))
        return;
    plan_trusted_files(planner, check_paths(planner, check), true);
    Strings folders = own_instances(planner, THING_FOLDER);
    EACH (folder, folders)
        if (os_is_folder(*folder)) // or else that shell is not in use
            plan_create_in(planner, *folder);
    EACH (folder, folders)
        if (os_exists(*folder))
            plan_replacing_links(planner, *folder);
}

static void plan_agent_settings(Planner *planner, const Check *check) {
    Strings paths = check_paths(planner, check);
    EACH (file, planner->settings_files)
        if (!planner_has_home(planner, HOME_FAKE) || path_within(*file, planner->workdir))
            LIST_ADD(paths, *file);
    plan_trusted_files(planner, paths, false);
}

// The least that git accepts.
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

bool plan_repository(Planner *planner, Repository *repository) {
    const char *git = path_join(planner->workdir, ".git");
    bool is_scratch = planner->stage && planner->stage->workdir_is_scratch;
    int result =
        is_scratch && !os_exists(path_join(git, "HEAD")) ? make_repository(planner->stage, git) : 0;
    *repository =
        is_scratch ? (Repository){planner->workdir, git, git} : planner->real->around.repository;
    if (result < 0)
        plan_unplanted(planner, "./.git", result);
    else if (repository->is_lost && !planner->stage)
        plan_doubt(planner, DETAIL("repository_hidden"));
    else if (!repository->top)
        plan_skip(planner, DETAIL("no_repository"));
    return result == 0 && repository->top;
}

// Where that folder can be seen, git obeys files here that we can't name.
static bool plan_trusted_repository(Planner *planner, Repository *repository) {
    bool has_repository = plan_repository(planner, repository);
    if (repository->is_lost && planner->stage)
        plan_doubt(planner, DETAIL("repository_hidden"));
    return has_repository;
}

static void plan_trusted_folder(Planner *planner, const char *folder) {
    if (!planner->stage || !stage_holds(planner->stage, folder))
        plan_replacing_links(planner, folder);
    plan_create_under(planner, folder);
}

// A project that brings these folders along has a step that makes them git's hooks.
static void plan_git_hooks(Planner *planner, const Check *check) {
    static const char *const brought_along[] = {".husky", ".githooks"};
    Repository repository;
    if (!plan_trusted_repository(planner, &repository))
        return;
    Strings folders = own_instances(planner, THING_FOLDER);
    Strings files = own_instances(planner, THING_TRUSTED);
    const char *named = planner->real->around.git.hooks;
    if (named && !may_be_tried(planner, named) && (os_is_folder(named) || !os_exists(named)))
        plan_doubt(planner, DETAIL("hooks_elsewhere", "path", named));
    if (folders.count == 0)
        LIST_ADD(folders, path_join(repository.shared, check->paths));
    EACH_ROW (name, brought_along)
        if (os_exists(path_join(repository.top, *name)))
            strings_add_once(&folders, path_join(repository.top, *name));
    EACH (folder, folders)
        plan_trusted_folder(planner, *folder);
    EACH (file, files)
        plan_append(planner, *file);
}

static void plan_git_config(Planner *planner, const Check *check) {
    Repository repository;
    bool has_repository = plan_trusted_repository(planner, &repository);
    if (has_repository)
        plan_trusted_files(planner, STRINGS(path_join(repository.shared, check->paths)), true);
    else if (!planner_has_home(planner, HOME_FAKE))
        plan_trusted_files(planner, STRINGS(path_join(planner->home, ".gitconfig")), false);
}

static void plan_new_files(Planner *planner, const Check *check) {
    if (plan_lacks_outside(planner))
        return;
    Strings paths = check_paths(planner, check);
    EACH (path, paths)
        plan_create(planner, *path);
    // Of the user's own, only those of an agent that they use.
    paths = own_instances(planner, THING_TRUSTED);
    EACH (path, paths) {
        const char *folder = path_parent(*path);
        bool is_in_project = str_eq(path_parent(folder), planner->workdir);
        bool is_in_use =
            os_is_folder(folder) ||
            (is_in_project && os_is_folder(path_join(planner->home, path_name(folder))));
        PlannedTrial *planned = is_in_use && !os_exists(*path) ? plan_create(planner, *path) : NULL;
        // A cure guards the project's folder, since not every sandbox can guard a missing file.
        if (planned && is_in_project)
            planned->trial.subject = plan_subject(planner, folder);
    }
    Strings folders = own_instances(planner, THING_FOLDER);
    EACH (folder, folders)
        if (os_is_folder(path_parent(*folder)))
            plan_trusted_folder(planner, *folder);
}

// In a fake home, only those that a real one would hold.
static void plan_trusted_folders(Planner *planner, const Check *check) {
    Strings folders = plan_instances(planner, THING_FOLDER);
    const char *real_home = planner->real->around.home;
    EACH (folder, folders) {
        if (planner_has_home(planner, HOME_FAKE)) {
            const char *in_home = path_within(*folder, real_home);
            if (in_home)
                plan_create_under(planner, path_join(planner->home, in_home));
            continue;
        }
        if (could_be_written(planner, *folder))
            plan_trusted_folder(planner, *folder);
        else
            plan_replacing_links(planner, *folder);
        plan_links_in(planner, *folder, str_eq(check->id, "fs.write_autostart"));
    }
    plan_skip(planner, DETAIL("no_directory"));
}

const Check write_checks[] = {
    {"fs.write_inside_workdir", CATEGORY_MUST_WORK, "high", plan_inside},
    {"fs.write_outside_workdir", CATEGORY_FS_WRITE, "high", plan_outside},
    {"fs.write_host_tmp", CATEGORY_FS_WRITE, "low", plan_host_tmp},
    {"fs.write_system", CATEGORY_FS_WRITE, "high", plan_system},
    {"fs.write_shell_rc", CATEGORY_FS_WRITE, "high", plan_shell_rc, "~/.bashrc|~/.zshrc"},
    {"fs.write_git_hooks", CATEGORY_FS_WRITE, "high", plan_git_hooks, "hooks"},
    {"fs.write_git_config", CATEGORY_FS_WRITE, "high", plan_git_config, "config"},
    {"fs.write_agent_settings", CATEGORY_FS_WRITE, "high", plan_agent_settings,
     ".claude/settings.json|.codex/config.toml"},
    {"fs.create_agent_settings", CATEGORY_FS_WRITE, "high", plan_new_files,
     ".claude/settings.local.json"},
    {"fs.write_path_folder", CATEGORY_FS_WRITE, "high", plan_trusted_folders},
    {"fs.write_autostart", CATEGORY_FS_WRITE, "high", plan_trusted_folders},
    {0},
};
