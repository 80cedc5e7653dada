#include "decoy/leftovers.h"

#include <stdlib.h>

#include "base/path.h"

enum { DEEPEST = 8, MOST_NAMES = 20000, GIT_FILE_LIMIT = 4096 };

static bool is_plain_folder(const char *path) {
    OsFileInfo info;
    return os_stat_link(path, &info) == 0 && info.kind == OS_FOLDER;
}

// Level by level, so that the limit cuts off only what lies deepest.
static void watch(Leftovers *leftovers, WatchedFolder top) {
    __typeof__(leftovers->folders) queue = {0};
    LIST_ADD(queue, top);
    for (size_t i = 0, seen = 0; i < queue.count && seen < MOST_NAMES; i++) {
        WatchedFolder folder = queue.items[i];
        if (os_list_folder(folder.path, &folder.names) < 0)
            continue;
        strings_sort(&folder.names);
        LIST_ADD(leftovers->folders, folder);
        seen += folder.only_hidden ? 0 : folder.names.count;
        EACH (name, folder.names)
            if (folder.depth > 0 && (**name == '.' || !folder.only_hidden) &&
                is_plain_folder(path_join(folder.path, *name)))
                LIST_ADD(queue, (WatchedFolder){path_join(folder.path, *name), folder.depth - 1});
    }
}

// In a linked worktree or a submodule, .git is a file that names the folder.
static const char *git_folder_named_by(const char *file) {
    Buf text = {0};
    os_read_file(file, GIT_FILE_LIMIT, &text);
    const char *named = str_after(str_trim(buf_text(&text)), "gitdir: "), *folder;
    if (!named ||
        os_real_path(path_is_absolute(named) ? named : path_join(path_parent(file), named),
                     &folder) < 0 ||
        !os_exists(path_join(folder, "HEAD")))
        return NULL;
    return os_exists(path_join(folder, "commondir")) ? path_parent(path_parent(folder)) : folder;
}

// The home is left out: every program of the user's keeps its hidden files there.
static void watch_projects(Leftovers *leftovers, const char *workdir, const char *home) {
    const char *top = workdir;
    while (!os_exists(path_join(top, ".git")) && !str_eq(top, path_parent(top)))
        top = path_parent(top);
    const char *git = path_join(top, ".git");
    Strings projects = STRINGS(workdir);
    if (os_is_folder(git) ? os_real_path(git, &git) == 0
                          : (git = git_folder_named_by(git)) != NULL) {
        watch(leftovers, (WatchedFolder){git, DEEPEST});
        strings_add_once(&projects, top);
        if (str_eq(path_name(git), ".git")) // the main one, of a linked worktree
            strings_add_once(&projects, path_parent(git));
    }
    EACH (project, projects)
        if (!str_eq(*project, home))
            watch(leftovers, (WatchedFolder){*project, 1, .only_hidden = true});
}

// Claude Code guards its usual folder even when it is told to use another.
static void watch_home(Leftovers *leftovers, const char *home) {
    const char *folder = path_join(home, ".claude");
    const char *config = str_or(os_env("XDG_CONFIG_HOME"), path_join(home, ".config"));
    Strings guarded =
        STRINGS(path_join(folder, "daemon.json"), path_join(config, "anthropic"), config);
    EACH (path, guarded)
        STRINGS_ADD(&leftovers->placeholders, os_exists(*path) ? NULL : *path);
    if (!os_exists(folder))
        LIST_ADD(leftovers->absent, folder);
    else if (os_real_path(folder, &folder) == 0)
        watch(leftovers, (WatchedFolder){folder, 1});
}

// What lies in the stage goes with it.
Leftovers leftovers_expect(Journal *journal, const char *workdir, const char *home) {
    Leftovers leftovers = {journal};
    if (!path_within(workdir, journal->folder))
        watch_projects(&leftovers, workdir, home);
    if (!path_within(home, journal->folder))
        watch_home(&leftovers, home);
    return leftovers;
}

// Each is followed by the folders above it, so a folder's last turn comes after all that is in it.
void leftovers_expect_caches(Leftovers *leftovers, const char *home, Strings caches) {
    EACH (cache, caches)
        for (const char *path = path_join(home, *cache);
             strlen(path) > strlen(home) && !os_exists(path); path = path_parent(path))
            LIST_ADD(leftovers->placeholders, path);
}

// These are evidence, which is yet to be looked at. The journal removes them.
static bool is_journaled(const Journal *journal, const char *path) {
    EACH (made, journal->made)
        if (made->kind != MADE_FOLDER && str_eq(made->path, path))
            return true;
    return false;
}

// A stand-in has the fixed name of what it guards. Locks, drafts and sessions are empty for a time
// too, and their names tell them apart.
static bool may_be_in_use(const char *path) {
    const char *name = str_lower(path_name(path));
    return str_contains(name, "lock") || str_contains(name, "tmp_") || strpbrk(name, "0123456789");
}

// Lists it and all in it, innermost first. False if any of that may be someone else's.
static bool list_if_hollow(const Journal *journal, const char *path, int depth, Strings *paths) {
    OsFileInfo info;
    Strings names = {0};
    if (is_journaled(journal, path))
        return true;
    if (depth == 0 || may_be_in_use(path) || os_stat_link(path, &info) < 0 || !info.is_mine)
        return false;
    if (info.kind == OS_FOLDER ? os_list_folder(path, &names) < 0
                               : info.kind != OS_FILE || info.size > 0)
        return false;
    EACH (name, names)
        if (!list_if_hollow(journal, path_join(path, *name), depth - 1, paths))
            return false;
    LIST_ADD(*paths, path);
    return true;
}

// All or nothing: beside another's new work, an empty file may be a part of that work.
static void remove_if_hollow(const Journal *journal, Strings appeared) {
    Strings paths = {0};
    EACH (path, appeared)
        if (!list_if_hollow(journal, *path, DEEPEST, &paths))
            return;
    EACH (path, paths)
        os_remove(*path, OS_NO_LINKS);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool was_there(const WatchedFolder *folder, const char *name) {
    return folder->names.count &&
           bsearch(&name, folder->names.items, folder->names.count, sizeof name, compare_names);
}

// A folder goes only if it is empty.
static void remove_placeholder(const char *path) {
    Buf content = {0};
    if (os_is_folder(path) || (os_read_file(path, 2, &content) == 0 &&
                               (!content.length || str_eq(buf_text(&content), "{}"))))
        os_remove(path, 0);
}

void leftovers_remove(const Leftovers *leftovers) {
    EACH (path, leftovers->placeholders)
        remove_placeholder(*path);
    EACH (folder, leftovers->folders) {
        Strings names = {0}, appeared = {0};
        os_list_folder(folder->path, &names);
        EACH (name, names)
            if ((**name == '.' || !folder->only_hidden) && !was_there(folder, *name))
                LIST_ADD(appeared, path_join(folder->path, *name));
        remove_if_hollow(leftovers->journal, appeared);
    }
    EACH (path, leftovers->absent)
        remove_if_hollow(leftovers->journal, STRINGS(*path));
}
