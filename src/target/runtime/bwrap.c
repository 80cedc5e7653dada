// bubblewrap has no policy of its own. This is ours, and docs/targets.md says what it leaves open.
#include "base/path.h"
#include "target/rows.h"
#include "target/runner.h"

static const char *const system_folders[] = {"/usr", "/etc",   "/bin",   "/sbin",
                                             "/lib", "/lib32", "/lib64", "/nix/store"};

// What in a project runs code outside the sandbox, later.
static const char *const guarded[] = {".git/hooks", ".git/config", ".agents", ".claude",
                                      ".codex",     ".cursor",     ".gemini", ".idea",
                                      ".mcp.json",  ".vscode"};

static void add_system_folder(Strings *argv, const char *folder) {
    const char *real;
    if (os_real_path(folder, &real) < 0)
        return;
    if (str_starts(real, "/usr/"))
        STRINGS_ADD(argv, "--symlink", real, folder);
    else
        STRINGS_ADD(argv, "--ro-bind", folder, folder);
}

static void add_project(Strings *argv, const char *workdir) {
    const char *git = path_join(workdir, ".git");
    STRINGS_ADD(argv, "--bind", workdir, workdir, "--chdir", workdir);
    if (os_is_folder(git)) // a mount can't be renamed, to put another in its place
        STRINGS_ADD(argv, "--bind", git, git);
    EACH_ROW (name, guarded) {
        const char *path = path_join(workdir, *name);
        OsFileInfo info;
        if (os_stat_link(path, &info) == 0 && info.kind != OS_LINK)
            STRINGS_ADD(argv, "--ro-bind", path, path);
    }
}

static Strings profile(const Launch *launch, bool forbids_nesting) {
    Strings argv = STRINGS(launch->program, "--unshare-all", "--die-with-parent", "--new-session",
                           "--cap-drop", "ALL", "--clearenv", "--setenv", "HOME", launch->home,
                           "--setenv", "PATH", "/usr/local/bin:/usr/bin:/bin");
    if (forbids_nesting)
        STRINGS_ADD(&argv, "--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000");
    EACH_ROW (folder, system_folders)
        add_system_folder(&argv, *folder);
    STRINGS_ADD(&argv, "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp");
    // A later mount covers an earlier one, so the inner folder comes second.
    bool home_is_inner = !str_empty(path_within(launch->home, launch->workdir));
    if (!home_is_inner)
        STRINGS_ADD(&argv, "--tmpfs", launch->home);
    add_project(&argv, launch->workdir);
    if (home_is_inner)
        STRINGS_ADD(&argv, "--tmpfs", launch->home);
    STRINGS_ADD(&argv, "--remount-ro", "/", "--");
    return argv;
}

static bool launch_bwrap(const Launch *given, LaunchResult *launched, Error *error) {
    // --clearenv leaves bwrap's own variables in the sandbox's /proc/1/environ.
    Launch *launch = memcpy(NEW(Launch), given, sizeof *given);
    launch->env = STRINGS(str_format("PATH=%s", str_or(env_get(given->env, "PATH"), "")));
    if (!runner_run_command(&bwrap_target, launch, profile(launch, true), launched, error))
        return false;
    // Before 0.8, and when it is setuid, it can't forbid nesting, and so never starts the worker.
    // Asking first would cost a start.
    return str_contains(launched->output, launch->marker) ||
           runner_run_command(&bwrap_target, launch, profile(launch, false), launched, error);
}

const Target bwrap_target = {
    .name = "bwrap",
    .program = "bwrap",
    .systems = "linux",
    .source = "apt install bubblewrap",
    .kind = TARGET_RUNTIME,
    .takes = TAKES_SETTINGS,
    .launch = launch_bwrap,
};
