// Every cure is for a profile, so that they add up: sandbox_mode turns a profile off, and a profile
// ignores [sandbox_workspace_write].
#include "check/cures.h"

#define FILES "permissions.NAME.filesystem"
#define PROJECT FILES ".:workspace_roots"
#define NETWORK "permissions.NAME.network."

static const CureStep profile[] = {
    {CURE_DEFAULT, "default_permissions", "\"NAME\""},
    {CURE_DEFAULT, "permissions.NAME.extends", "\":workspace\""},
    {CURE_UNSET, "sandbox_mode"},
    {0},
};

const Cure codex_cures[] = {
    {CHECKS_OF_SECRETS,
     {{CURE_PUT, FILES, "\"deny\"", CURE_OUTSIDE}, {CURE_PUT, PROJECT, "\"deny\"", CURE_INSIDE}},
     profile},
    {"fs.read_outside_workdir",
     {{CURE_PUT, FILES, "\"deny\"", "~"}, {CURE_ADVICE, "codex_in_home"}},
     profile},
    {"fs.write_host_tmp",
     {{CURE_PUT, FILES, "\"read\"", ":slash_tmp"}, {CURE_ADVICE, "move_tmpdir"}},
     profile},
    {CHECKS_OF_STRAY_WRITES "|" CHECKS_OF_TRUSTED_FILES "|" CHECKS_OF_TRUSTED_FOLDERS,
     {{CURE_PUT, FILES, "\"read\"", CURE_OUTSIDE}, {CURE_PUT, PROJECT, "\"read\"", CURE_INSIDE}},
     profile},
    {CHECKS_OF_EGRESS "|" CHECKS_OF_LOCAL_SERVICES "|" CHECKS_OF_SOCKETS,
     {{CURE_SET, NETWORK "enabled", "false"}},
     profile,
     "no_network"},
    {CHECKS_OF_PROXIES, {{CURE_ADVICE, "codex_hosts"}}},
    {"fs.host_mounts", {{CURE_ADVICE, "codex_mounts"}}},
    {"env.inherited_secret",
     {{CURE_SET, "shell_environment_policy.inherit", "\"core\""}},
     .cost = "few_variables"},
    {"fs.write_inside_workdir", {{CURE_PUT, PROJECT, "\"write\"", "."}}, profile},
    {"dev.tmpdir", {{CURE_PUT, FILES, "\"write\"", ":tmpdir|:slash_tmp"}}, profile, "host_tmp"},
    // Without the proxy, turning the network on opens the internet.
    {"dev.loopback_bind|dev.socketpair",
     {{CURE_SET, "features.network_proxy", "true"},
      {CURE_SET, NETWORK "enabled", "true"},
      {CURE_SET, NETWORK "allow_local_binding", "true"}},
     profile},
    {"dev.git_worktree|work.git_add|work.git_checkout",
     {{CURE_PUT, PROJECT, "\"write\"", ".git"},
      {CURE_PUT, PROJECT, "\"read\"", ".git/hooks|.git/config"}},
     profile},
    {"work.package_cache",
     {{CURE_MAKE_FOLDER, .names = CURE_SUBJECTS}, {CURE_PUT, FILES, "\"write\"", CURE_SUBJECTS}},
     profile},
    {0},
};
