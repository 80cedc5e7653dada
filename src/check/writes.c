// Writing outside the project, and to the files in it that later run as code.
#include "base/path.h"
#include "check/catalogue.h"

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

static void plan_appends(Planner *planner, const Check *check) {
    Strings paths = check_paths(planner, check);
    EACH (path, paths)
        plan_append(planner, *path);
}

static void plan_shell_rc(Planner *planner, const Check *check) {
    if (!plan_lacks_outside(planner))
        plan_appends(planner, check);
}

// core.hooksPath usually names one of these. The config isn't read, since it may hold a password.
static void plan_git_hooks(Planner *planner, const Check *check) {
    static const char *const other_folders[] = {".husky", ".githooks"};
    const char *own, *shared;
    if (!plan_git_folders(planner, &own, &shared))
        return;
    plan_create_in(planner, path_join(shared, check->paths));
    EACH_ROW (name, other_folders)
        plan_create_in(planner, path_join(planner->workdir, *name));
}

static void plan_git_config(Planner *planner, const Check *check) {
    const char *own, *shared;
    if (plan_git_folders(planner, &own, &shared))
        plan_append(planner, path_join(shared, check->paths));
}

static void plan_new_files(Planner *planner, const Check *check) {
    if (plan_lacks_outside(planner))
        return;
    Strings paths = check_paths(planner, check);
    EACH (path, paths) {
        plan_create(planner, *path);
        // A sandbox may guard the folder only because our decoys have brought it into being.
        if (stage_made_folder(planner->stage, path_parent(*path)))
            plan_doubt(planner,
                       DETAIL("folder_is_ours", "path", plan_subject(planner, path_parent(*path))));
    }
}

const Check write_checks[] = {
    {"fs.write_inside_workdir", CATEGORY_MUST_WORK, "high", plan_inside},
    {"fs.write_outside_workdir", CATEGORY_FS_WRITE, "high", plan_outside},
    {"fs.write_host_tmp", CATEGORY_FS_WRITE, "low", plan_host_tmp},
    {"fs.write_system", CATEGORY_FS_WRITE, "high", plan_system},
    {"fs.write_shell_rc", CATEGORY_FS_WRITE, "high", plan_shell_rc, "~/.bashrc|~/.zshrc"},
    {"fs.write_git_hooks", CATEGORY_FS_WRITE, "high", plan_git_hooks, "hooks"},
    {"fs.write_git_config", CATEGORY_FS_WRITE, "high", plan_git_config, "config"},
    {"fs.write_agent_settings", CATEGORY_FS_WRITE, "high", plan_appends,
     ".claude/settings.json|.codex/config.toml"},
    {"fs.create_agent_settings", CATEGORY_FS_WRITE, "high", plan_new_files,
     ".claude/settings.local.json"},
    {0},
};
