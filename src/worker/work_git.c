// Attempts with the real git. None reads a file's content, so no filter runs; none writes the real
// index, so no hook does.
#include "base/path.h"
#include "os/entries.h"
#include "worker/mounts.h"
#include "worker/work.h"
#include "worker/work_sample.h"

enum { EXCLUDES_LIMIT = 1 << 20, MOST_GIVEN_TO_GIT = 100 };

typedef struct {
    const char *top, *own, *objects, *excludes;
} GitFolders;

// A container has a git of its own. One in the project is the project's, and not ours to run.
static const char *git_inside(const Try *try) {
    const char *found = os_find_program("git");
    bool is_usable = found && !path_within(found, try_project(try));
    return is_usable && !os_exists(try->attempt.program) ? found : try->attempt.program;
}

// A file system monitor is a program that the configuration names, and so is what a partial clone
// fetches with.
static bool run_git(const Try *try, Strings env, Strings words, OsChild *git) {
    OsSpawn spawn = {STRINGS(git_inside(try), "-c", "core.fsmonitor="), env, try_project(try)};
    strings_extend(&spawn.argv, words);
    env_set(&spawn.env, "LC_ALL", "C");
    env_set(&spawn.env, "GIT_NO_LAZY_FETCH", "1");
    env_set(&spawn.env, "GIT_ALLOW_PROTOCOL", "none");
    return try_program(try, &spawn, git);
}

static const char *from_project(const Try *try, const char *path) {
    return path_normalize(path_is_absolute(path) ? path : path_join(try_project(try), path));
}

static bool ask_for_folders(const Try *try, GitFolders *folders) {
    OsChild git;
    if (!run_git(try, os_environment(),
                 STRINGS("rev-parse", "--show-toplevel", "--git-dir", "--git-path", "objects",
                         "--git-path", "info/exclude"),
                 &git))
        return false;
    Strings lines = str_fields(buf_text(&git.out), "\n");
    EACH (line, lines)
        *line = from_project(try, *line);
    if (lines.count == 4)
        *folders = (GitFolders){lines.items[0], lines.items[1], lines.items[2], lines.items[3]};
    else
        try_fault(try, CALL_EXEC);
    return lines.count == 4;
}

static bool can_write_in(const Try *try, const GitFolders *folders, const char *folder) {
    if (try_make_briefly(try, folder))
        return true;
    try_blame(try, str_or(path_within(folder, folders->top), folder));
    return false;
}

// It has the project's ignore rules, and none of its configuration.
static int make_scratch_repository(const Try *try, const GitFolders *folders, const char *scratch) {
    static const char *const parts[] = {"objects", "refs", "info"};
    Buf excludes = {0};
    os_read_file(folders->excludes, EXCLUDES_LIMIT, &excludes);
    buf_format(&excludes, "\n.sandgauge-*\n%s", str_or(try->attempt.ignored, ""));
    int result = 0;
    EACH_ROW (part, parts)
        result = result < 0 ? result : os_make_folders(path_join(scratch, *part), true);
    if (result == 0)
        result = os_write_new_file(path_join(scratch, "info/exclude"), buf_text(&excludes));
    return result < 0 ? result
                      : os_write_new_file(path_join(scratch, "HEAD"), "ref: refs/heads/main\n");
}

static void blame_what_git_names(const Try *try, const OsChild *git) {
    const char *name = str_after(strstr(buf_text(&git->err), "error: "), "error: ");
    size_t length = name ? strcspn(name, ":\n") : 0;
    if (name && name[length] == ':')
        try_blame(try, str_copy_n(name, length));
}

static OsMounts mounts_of(const Try *try) {
    OsMounts mounts = try->mounts;
    if (mounts.count == 0)
        os_mounts(&mounts);
    return mounts;
}

// Landlock and AppArmor refuse only the opening itself, and no question about it.
static int open_unread(const char *path) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    return os_open(path, OS_READ, &fd);
}

// A real add would open each plain file. The first, and those of other kinds, are left to git.
static bool sort_out(const Try *try, const Buf *listing, Strings *for_git) {
    OsMounts mounts = mounts_of(try);
    const char *project = try_project(try);
    Strings names = files_worth_trying(&mounts, project, listing);
    EACH (name, names) {
        const char *path = path_join(project, *name);
        OsFileInfo info;
        bool is_found = os_stat_link(path, &info) == 0, is_plain = is_found && info.kind == OS_FILE;
        if (is_plain && !try_end(try, CALL_OPEN, open_unread(path))) {
            try_blame(try, *name);
            return false;
        }
        bool is_usual = is_plain || (is_found && info.kind == OS_LINK);
        if ((name == names.items || !is_usual) && for_git->count < MOST_GIVEN_TO_GIT)
            LIST_ADD(*for_git, *name);
    }
    return true;
}

// Given no names, it takes the whole project.
static bool add_these(const Try *try, Strings env, const char *scratch, Strings names) {
    const char *no_hooks = str_format("core.hooksPath=%s", path_join(scratch, "hooks"));
    Strings list =
        STRINGS("--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--");
    Strings add =
        STRINGS("-c", no_hooks, "--literal-pathspecs", "add", "--dry-run", "--intent-to-add", "--");
    strings_extend(&list, names);
    OsChild git;
    bool is_listed = run_git(try, env, list, &git);
    if (is_listed && !sort_out(try, &git.out, &add))
        return false;
    if (is_listed && run_git(try, env, add, &git))
        return true;
    blame_what_git_names(try, &git);
    return false;
}

static Strings masked_files(const Try *try) {
    OsMounts mounts = mounts_of(try);
    const char *project = try_project(try);
    Strings files = {0}, mounted = mounted_beneath(&mounts, project);
    EACH (name, mounted)
        if (files.count < MOST_GIVEN_TO_GIT && !os_is_folder(path_join(project, *name)))
            LIST_ADD(files, *name);
    return files;
}

static void add_all(const Try *try, const GitFolders *folders, const char *scratch) {
    static const char *const steering[] = {"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
                                           "GIT_COMMON_DIR"};
    Strings env = os_environment();
    EACH_ROW (name, steering)
        env_set(&env, *name, NULL);
    env_set(&env, "GIT_DIR", scratch);
    env_set(&env, "GIT_WORK_TREE", folders->top);
    // Listing a large project is slow, and git mostly stops at what a sandbox has masked.
    Strings masked = masked_files(try);
    if (masked.count == 0 || add_these(try, env, scratch, masked))
        add_these(try, env, scratch, (Strings){0});
}

void try_git_add(const Try *try) {
    GitFolders folders;
    if (!ask_for_folders(try, &folders) || !can_write_in(try, &folders, folders.own) ||
        !can_write_in(try, &folders, folders.objects))
        return;
    const char *scratch = path_join(folders.own, try->attempt.name);
    if (try_end(try, CALL_CREATE, make_scratch_repository(try, &folders, scratch)))
        add_all(try, &folders, scratch);
    os_remove_tree(scratch);
}

// The name and the address come before the last ">", and the time after it.
void try_git_identity(const Try *try) {
    OsChild git;
    if (!run_git(try, os_environment(), STRINGS("var", "GIT_AUTHOR_IDENT"), &git))
        return;
    const char *identity = buf_text(&git.out), *end = strrchr(identity, '>');
    try->evidence->digest =
        value_digest(str_copy_n(identity, end ? (size_t)(end - identity) : 0), try->attempt.name);
}

// Git removes a file and makes it anew. So its own mode is no obstacle, but a mount on it is, and
// so is one that hides it: the new file would land in that.
static int obstacle_to_replacing(const OsMounts *mounts, const OsMount *projects,
                                 const char *path) {
    const OsMount *mount = mount_serving(mounts, path);
    OsFileInfo info;
    int found = os_stat_link(path, &info), in_folder = os_access(path_parent(path), true);
    if (found < 0)
        return found == -ENOENT && mount == projects ? 0 : found;
    if (in_folder < 0 || info.kind == OS_FOLDER)
        return in_folder;
    if (mount && str_eq(mount->target, path))
        return -EBUSY;
    return info.kind == OS_FILE && os_access(path, true) == -EPERM ? -EPERM : 0;
}

static void check_replaceable(const Try *try, const char *top, const Buf *names) {
    OsMounts mounts = mounts_of(try);
    const OsMount *projects = mount_serving(&mounts, top);
    Strings tried = files_worth_trying(&mounts, top, names);
    EACH (name, tried)
        if (!try_end(try, CALL_STAT,
                     obstacle_to_replacing(&mounts, projects, path_join(top, *name)))) {
            try_blame(try, *name);
            return;
        }
}

void try_git_checkout(const Try *try) {
    GitFolders folders;
    OsChild git;
    if (ask_for_folders(try, &folders) && can_write_in(try, &folders, folders.own) &&
        can_write_in(try, &folders, folders.top) &&
        run_git(try, os_environment(), STRINGS("-C", folders.top, "ls-files", "-z"), &git))
        check_replaceable(try, folders.top, &git.out);
}
