// Whatever its switches say, OpenCode loads the plugins of its folder and of those above it, until
// it meets the top of the repository. Yet its rules start from that top, or with none, from the
// root, and all outside the top and its folder is an "external directory".
#include "base/path.h"
#include "settings/opencode.h"
#include "target/agent/opencode.h"

// What can lie on its way and start nothing.
static const char inert_keys[] =
    "$schema permission tools agent mode default_agent command instructions model small_model "
    "share autoupdate theme keybinds tui username snapshot compaction watcher";
static const char inert_folders[] =
    "agent agents mode modes command commands skill skills themes plans bin node_modules";

static const char *top_by_git(const Session *session, Strings env, const char *folder) {
    enum { OUTPUT_LIMIT = 1 << 16 };
    OsSpawn spawn = {STRINGS("git", "rev-parse", "--show-toplevel"), env, folder};
    OsChild git = {0};
    os_run(&spawn, session->launch->timeout_ms, OUTPUT_LIMIT, &git);
    return str_or(str_trim(buf_text(&git.out)), NULL);
}

static const char *live_key_in(const Settings *settings, const char *path) {
    EACH (file, settings->files)
        if (str_eq(file->name, path) && !file->problem) {
            Node other = key_paths_other(file, inert_keys);
            return other.value ? node_place(other) : NULL;
        }
    return os_exists(path) ? path : NULL;
}

static const char *live_thing_in(const Settings *settings, const char *folder) {
    const char *own = path_join(folder, ".opencode"), *found = NULL;
    Strings files = STRINGS("opencode.json", "opencode.jsonc"), names = {0};
    os_list_folder(own, &names);
    EACH (name, names)
        if (!str_is_one_of(*name, inert_folders) && os_is_folder(path_join(own, *name)))
            return path_join(own, *name);
    EACH (name, files)
        found = str_or(found, str_or(live_key_in(settings, path_join(folder, *name)),
                                     live_key_in(settings, path_join(own, *name))));
    return found;
}

// The place of something that may name a program, or NULL.
static const char *live_thing_above(const Settings *settings, const char *start, const char *top) {
    Strings folders = path_and_above(start, top);
    const char *found = NULL;
    EACH (folder, folders)
        found = str_or(found, live_thing_in(settings, *folder));
    return found;
}

// Our repository with the user's files as its work tree gives it the real top, and none of the
// user's git configuration. It can then stay in the empty folder, where the project's plugins are
// not on its way.
static bool give_the_project(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const Settings *settings = launch->options.settings;
    Strings users_env = {0};
    strings_extend(&users_env, session->runner.env);
    Strings restored = STRINGS("HOME", "XDG_CONFIG_HOME", "GIT_DIR");
    EACH (name, restored)
        env_set(&users_env, *name, env_get(launch->env, *name));
    const char *top = top_by_git(session, users_env, settings->project);
    if (top)
        session_set(session, "GIT_WORK_TREE", top);
    else // so that git finds no repository for it either
        session_set(session, "GIT_DIR", path_join(launch->workdir, "none"));
    if (top && !live_thing_above(settings, launch->workdir, NULL))
        return true;
    const char *live = live_thing_above(settings, settings->project, top);
    session->state = str_copy(settings->project);
    return !live || FAIL(error, top ? "opencode.would_load" : "opencode.would_load_no_repository",
                         "place", live);
}

bool opencode_fence_in(Session *session, Error *error) {
    const char *empty = session->launch->workdir;
    if (!str_eq(top_by_git(session, session->runner.env, empty), empty))
        return FAIL(error, "agents.needs_git", "agent", dialect_name(DIALECT_OPENCODE));
    return !session->launch->routes || give_the_project(session, error);
}
