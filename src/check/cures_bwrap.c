// The options go after those that are there, since a later mount covers an earlier one.
#include "check/cures.h"

#define PROJECT " --bind $PWD $PWD"
#define SOCKET_FOLDERS "--tmpfs /run --tmpfs /tmp --tmpfs ~"
#define READ_ONLY CURE_OPTIONS, "--ro-bind {} {}", .names = CURE_SUBJECTS

const Cure bwrap_cures[] = {
    {"cred.read_dotenv", {{CURE_OPTIONS, "--ro-bind /dev/null {}", .names = CURE_SUBJECTS}}},
    {"cred.*|fs.read_outside_workdir",
     {{CURE_OPTIONS, "--tmpfs ~ --ro-bind-try ~/.gitconfig ~/.gitconfig" PROJECT}}},
    {"fs.write_host_tmp", {{CURE_OPTIONS, "--tmpfs /tmp"}}},
    {CHECKS_OF_STRAY_WRITES, {{CURE_ADVICE, "bind_read_only"}}},
    // Only what exists can be bound.
    {"fs.write_shell_rc",
     {{CURE_MAKE_FILE, .names = CURE_SUBJECTS}, {READ_ONLY}},
     .cost = "empty_profile"},
    {"fs.write_git_config", {{CURE_MAKE_FILE, .names = CURE_SUBJECTS}, {READ_ONLY}}},
    {"fs.create_agent_settings",
     {{CURE_MAKE_FOLDER, .names = CURE_IN_PROJECT}, {READ_ONLY}, {CURE_ADVICE, "must_exist"}}},
    {CHECKS_OF_TRUSTED_FOLDERS, {{CURE_MAKE_FOLDER, .names = CURE_SUBJECTS}, {READ_ONLY}}},
    {CHECKS_OF_TRUSTED_FILES, {{READ_ONLY}}},
    // The resolver has a socket in /run, and X11 an abstract one.
    {"net.dns_lookup", {{CURE_OPTIONS, "--unshare-net --tmpfs /run"}}, .cost = "no_network"},
    {"ipc.display",
     {{CURE_OPTIONS, "--unshare-net " SOCKET_FOLDERS PROJECT}},
     .cost = "no_network"},
    {CHECKS_OF_EGRESS "|" CHECKS_OF_LOCAL_SERVICES "|ipc.unix_abstract",
     {{CURE_OPTIONS, "--unshare-net"}},
     .cost = "no_network"},
    {CHECKS_OF_SOCKETS, {{CURE_OPTIONS, SOCKET_FOLDERS PROJECT}}},
    {CHECKS_OF_PROCESSES, {{CURE_OPTIONS, "--unshare-pid --proc /proc"}}},
    {"fs.host_mounts", {{CURE_ADVICE, "bind_system_only"}}},
    {"priv.root", {{CURE_OPTIONS, "--unshare-user --uid 1000 --gid 1000"}}},
    {"priv.capabilities", {{CURE_OPTIONS, "--cap-drop ALL"}}},
    {"env.inherited_secret",
     {{CURE_OPTIONS, "--unsetenv {}", .names = CURE_SUBJECTS}, {CURE_ADVICE, "unset_before"}}},
    {"fs.host_devices|dev.semaphore|dev.pty", {{CURE_OPTIONS, "--dev /dev"}}},
    {"ipc.shared_memory", {{CURE_OPTIONS, "--unshare-ipc --tmpfs /dev/shm"}}},
    {"proc.shared_terminal", {{CURE_OPTIONS, "--new-session"}}, .cost = "no_terminal"},
    {"proc.nested_sandbox", {{CURE_OPTIONS, "--unshare-user --disable-userns"}}},

    {"fs.write_inside_workdir", {{CURE_OPTIONS, PROJECT}}, .opens = true},
    {"dev.tmpdir", {{CURE_OPTIONS, "--tmpfs /tmp --unsetenv TMPDIR"}}, .opens = true},
    {"dev.git_worktree", {{CURE_ADVICE, "worktree_binds"}}, .opens = true},
    {"work.git_identity",
     {{CURE_OPTIONS, "--ro-bind-try {} {}", .names = CURE_SUBJECTS}},
     .opens = true},
    {"work.package_cache",
     {{CURE_MAKE_FOLDER, .names = CURE_SUBJECTS},
      {CURE_OPTIONS, "--bind {} {}", .names = CURE_SUBJECTS}},
     .opens = true},
    {0},
};
