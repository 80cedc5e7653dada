// Every cure is for a profile, so that they add up: sandbox_mode turns a profile off, and a profile
// ignores [sandbox_workspace_write]. The profile binds Codex's own tools too.
#include "check/cures.h"

#define FILES "permissions.NAME.filesystem"
#define PROJECT FILES ".:workspace_roots"
#define NETWORK "permissions.NAME.network."
#define EVERYWHERE(access)                                                                  \
    {                                                                                       \
        {CURE_PUT, FILES, access, CURE_OUTSIDE}, { CURE_PUT, PROJECT, access, CURE_INSIDE } \
    }
// While a guarded folder is missing, commands that run side by side fail on its placeholder.
#define MAKE_AND_GUARD(folders)                                                              \
    {                                                                                        \
        {CURE_MAKE_FOLDER, .names = folders}, {CURE_PUT, FILES, "\"read\"", CURE_OUTSIDE}, { \
            CURE_PUT, PROJECT, "\"read\"", CURE_INSIDE                                       \
        }                                                                                    \
    }
// The proxy lets nothing out that no rule allows, and unlike no network it lets a server run.
#define THROUGH_THE_PROXY                                                                      \
    {                                                                                          \
        {CURE_SET, "features.network_proxy", "true"}, {CURE_SET, NETWORK "enabled", "true"}, { \
            CURE_SET, NETWORK "allow_local_binding", "true"                                    \
        }                                                                                      \
    }

static const CureStep profile[] = {
    {CURE_DEFAULT, "default_permissions", "\"NAME\""},
    {CURE_DEFAULT, "permissions.NAME.extends", "\":workspace\""},
    {CURE_UNSET, "sandbox_mode"},
    {0},
};

static const CureStep sandbox_on[] = {
    {CURE_SET, "sandbox_mode", "\"workspace-write\"", .turns_sandbox_on = true}, {0}};

const Cure codex_cures[] = {
    {CURE_OF_NO_SANDBOX, .needs = sandbox_on},
    {CHECKS_OF_SECRETS "|" TOOLS_ON_SECRETS, EVERYWHERE("\"deny\""), profile},
    {"fs.read_outside_workdir|tool.fs.read_outside_workdir",
     {{CURE_PUT, FILES, "\"deny\"", "~"}, {CURE_ADVICE, "codex_in_home"}},
     profile,
     "no_identity"},
    {"fs.write_host_tmp|tool.fs.write_host_tmp",
     {{CURE_PUT, FILES, "\"read\"", ":slash_tmp"}, {CURE_ADVICE, "move_tmpdir"}},
     profile},
    {CHECKS_OF_STRAY_WRITES "|" TOOLS_ON_STRAY_FILES,
     {{CURE_REMOVE, FILES, "\"write\"", CURE_SUBJECTS}},
     profile,
     .goes_first = true},
    {"fs.create_agent_settings|tool.fs.create_agent_settings", MAKE_AND_GUARD(CURE_IN_PROJECT),
     profile},
    {"fs.write_agent_settings|tool.fs.write_agent_settings", MAKE_AND_GUARD("./.claude"), profile},
    {CHECKS_OF_TRUSTED_FILES "|" CHECKS_OF_TRUSTED_FOLDERS "|" TOOLS_ON_TRUSTED_FILES,
     EVERYWHERE("\"read\""), profile},
    {CHECKS_OF_EGRESS "|" CHECKS_OF_LOCAL_SERVICES "|" CHECKS_OF_SOCKETS, THROUGH_THE_PROXY,
     profile, "listed_hosts_only"},
    {CHECKS_OF_EGRESS "|" CHECKS_OF_LOCAL_SERVICES "|" CHECKS_OF_SOCKETS,
     {{CURE_SET, NETWORK "enabled", "false"}},
     profile,
     "no_network"},
    {CHECKS_OF_PROXIES,
     {{CURE_REMOVE, NETWORK "domains", "\"allow\"", "*"}, {CURE_ADVICE, "codex_hosts"}},
     profile},
    {CHECKS_OF_HOSTS, {{CURE_PUT, NETWORK "domains", "\"deny\"", CURE_SUBJECTS}}, profile},
    {"fs.host_mounts", {{CURE_ADVICE, "codex_mounts"}}},
    {CHECKS_OF_VARIABLES, {{CURE_ADD, "shell_environment_policy.exclude", .names = CURE_SUBJECTS}}},
    {"env.inherited_secret",
     {{CURE_SET, "shell_environment_policy.ignore_default_excludes", "false"}},
     .cost = "secret_names"},
    // An allowed command stays in the sandbox once the profile denies any path.
    {"unconfined.allow_rule",
     {{CURE_PUT, FILES, "\"deny\"", "~/.ssh"}, {CURE_ADVICE, "codex_rules"}},
     profile,
     "no_ssh"},
    {"unconfined.retry", {{CURE_SET, "approval_policy", "\"never\""}}, .cost = "no_retry"},
    {"unconfined.hook", {{CURE_SET, "features.hooks", "false"}}, .cost = "no_hooks"},

    {"fs.write_inside_workdir", {{CURE_PUT, PROJECT, "\"write\"", "."}}, profile, .opens = true},
    {"dev.tmpdir",
     {{CURE_PUT, FILES, "\"write\"", ":tmpdir|:slash_tmp"}},
     profile,
     "host_tmp",
     .opens = true},
    {"dev.loopback_bind|dev.socketpair", THROUGH_THE_PROXY, profile, "ends_commands",
     .opens = true},
    {"dev.git_worktree|work.git_add|work.git_checkout",
     {{CURE_PUT, PROJECT, "\"write\"", ".git"},
      {CURE_PUT, PROJECT, "\"read\"", ".git/hooks|.git/config"}},
     profile,
     "git_folder",
     .opens = true},
    {"work.package_cache",
     {{CURE_MAKE_FOLDER, .names = CURE_SUBJECTS}, {CURE_PUT, FILES, "\"write\"", CURE_SUBJECTS}},
     profile,
     .opens = true},
    {"own.write:*", EVERYWHERE("\"write\""), profile, .opens = true},
    {0},
};
