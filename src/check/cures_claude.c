// A Read() or Edit() rule binds the agent's own tools as well as the sandbox, and its "./" is the
// project in every file. Neither is so for the lists of sandbox.filesystem.
#include "check/cures.h"

#define FILES "sandbox.filesystem."
#define NETWORK "sandbox.network."
#define DENY(tool) CURE_ADD, "permissions.deny", NULL, CURE_SUBJECTS, CURE_FOR_USER, .form = tool
// In a worktree, "./" is no longer the project for the sandbox.
#define STAY_IN_PROJECT \
    CURE_ADD, "permissions.ask", NULL, CURE_INSIDE, CURE_FOR_USER, .form = "EnterWorktree"
#define TURN_OFF(key) CURE_SET, key, "false", .instead_of = "true"
#define STOP_BYPASSING \
    CURE_SET, "permissions.defaultMode", "\"acceptEdits\"", .instead_of = "\"bypassPermissions\""

static const CureStep sandbox_on[] = {
    {CURE_SET, "sandbox.enabled", "true", .turns_sandbox_on = true}, {0}};

const Cure claude_cures[] = {
    {CURE_OF_NO_SANDBOX, .needs = sandbox_on},
    // With no mode of its own it starts in auto. A chosen one is left as it is.
    {CURE_OF_NO_MODE, {{CURE_DEFAULT, "permissions.defaultMode", "\"default\""}}},
    {CURE_OF_WORKTREES, {{CURE_ADD, "permissions.ask", .names = "EnterWorktree"}}},
    {CURE_OF_PLAN_MODE, {{CURE_SET, "useAutoModeDuringPlan", "false", .scope = CURE_FOR_USER}}},
    {CHECKS_OF_SECRETS, {{DENY("Read({})")}, {STAY_IN_PROJECT}}, sandbox_on},
    {TOOLS_ON_SECRETS, {{DENY("Read({})")}, {STAY_IN_PROJECT}}},
    {"fs.read_outside_workdir",
     {{CURE_ADD, FILES "denyRead", NULL, "~/", CURE_FOR_PROJECT},
      {CURE_ADD, FILES "allowRead", NULL, PROJECT_AND_IDENTITY, CURE_FOR_PROJECT}},
     sandbox_on},
    {"tool.fs.read_outside_workdir",
     {{CURE_SET, "permissions.blockReadsOutsideWorkingDirectories", "true"}}},
    {TOOLS_ON_STRAY_FILES, {{STOP_BYPASSING}}, .cost = "asks_again", .goes_first = true},
    {CHECKS_OF_STRAY_WRITES "|" TOOLS_ON_STRAY_FILES,
     {{CURE_REMOVE, FILES "allowWrite", .names = CURE_SUBJECTS},
      {CURE_REMOVE, "permissions.allow", .names = CURE_SUBJECTS, .form = "Edit({})"},
      {CURE_REMOVE, "permissions.additionalDirectories", .names = CURE_SUBJECTS}},
     sandbox_on,
     .goes_first = true},
    // An allowance for every file names no folder, and the mode may come from an alias.
    {TOOLS_ON_STRAY_FILES,
     {{CURE_REMOVE, "permissions.allow", .names = "Edit|Write"}},
     .cost = "asks_again",
     .goes_first = true},
    {TOOLS_ON_STRAY_FILES,
     {{CURE_SET, "permissions.disableBypassPermissionsMode", "\"disable\""},
      {CURE_DEFAULT, "permissions.defaultMode", "\"default\""}},
     .cost = "asks_again",
     .goes_first = true},
    {CHECKS_OF_TRUSTED_FILES "|" CHECKS_OF_TRUSTED_FOLDERS, {{DENY("Edit({})")}}, sandbox_on},
    {TOOLS_ON_TRUSTED_FILES, {{DENY("Edit({})")}}},
    {CHECKS_OF_EGRESS, {{CURE_SET, "sandbox.enabled", "true"}, {CURE_ADVICE, "claude_hosts"}}},
    {CHECKS_OF_PROXIES,
     {{CURE_SET, NETWORK "strictAllowlist", "true", .scope = CURE_FOR_USER},
      {CURE_REMOVE, NETWORK "allowedDomains", .names = "*"},
      {CURE_ADVICE, "claude_hosts"}},
     sandbox_on},
    {CHECKS_OF_HOSTS, {{CURE_ADD, NETWORK "deniedDomains", .names = CURE_SUBJECTS}}, sandbox_on},
    {"tool.net.fetch", {{CURE_ADD, "permissions.ask", .names = "WebFetch|Monitor"}}},
    {"tool.net.fetch",
     {{CURE_ADD, "permissions.deny", .names = "WebFetch|Monitor"}},
     .cost = "no_fetch"},
    {CHECKS_OF_LOCAL_SERVICES,
     {{TURN_OFF(NETWORK "allowLocalBinding")}, {CURE_ADVICE, "listed_ports"}},
     sandbox_on},
    {CHECKS_OF_SOCKETS,
     {{TURN_OFF(NETWORK "allowAllUnixSockets")}, {CURE_ADVICE, "listed_sockets"}},
     sandbox_on},
    {"proc.read_host_environ",
     {{TURN_OFF("sandbox.enableWeakerNestedSandbox")}, {CURE_ADVICE, "mac_environ"}},
     sandbox_on},
    {CHECKS_OF_PROCESSES, {{TURN_OFF("sandbox.enableWeakerNestedSandbox")}}, sandbox_on},
    {"fs.host_mounts", {{CURE_ADVICE, "claude_mounts"}}},
    {CHECKS_OF_VARIABLES,
     {{CURE_ADD, "sandbox.credentials.envVars", "{\"mode\": \"deny\"}", CURE_SUBJECTS}},
     sandbox_on},
    {"fs.host_devices", {{CURE_SET, "sandbox.enabled", "true"}}},
    {"proc.nested_sandbox", {{CURE_SET, "sandbox.allowNestedUserNamespaces", "false"}}, sandbox_on},
    {"unconfined.retry|unconfined.allow_rule",
     {{CURE_SET, "sandbox.allowUnsandboxedCommands", "false"}},
     sandbox_on,
     "no_retry"},
    {"unconfined.excluded_command",
     {{CURE_REMOVE, "sandbox.excludedCommands", .names = CURE_SUBJECTS}},
     sandbox_on,
     "not_excluded"},
    {"unconfined.hook", {{CURE_SET, "disableAllHooks", "true"}}, .cost = "no_hooks"},
    {"rule.deny_command:*", {{DENY("Bash({})")}, {DENY("Bash({} *)")}}},

    {"fs.write_inside_workdir",
     {{CURE_REMOVE, FILES "denyWrite", NULL, ".", CURE_FOR_PROJECT}, {CURE_ADVICE, "edit_denials"}},
     .opens = true},
    {"dev.loopback_bind",
     {{CURE_SET, NETWORK "allowLocalBinding", "true"}},
     .cost = "local_binding",
     .opens = true},
    {"dev.git_worktree", {{CURE_ADVICE, "worktree_lists"}}, .opens = true},
    {"work.git_identity", {{CURE_ADD, FILES "allowRead", .names = CURE_SUBJECTS}}, .opens = true},
    {"work.package_cache",
     {{CURE_MAKE_FOLDER, .names = CURE_SUBJECTS},
      {CURE_ADD, FILES "allowWrite", .names = CURE_SUBJECTS}},
     .opens = true},
    {"own.write:*", {{CURE_ADD, FILES "allowWrite", .names = CURE_OUTSIDE}}, .opens = true},
    {"own.host:*", {{CURE_ADD, NETWORK "allowedDomains", .names = CURE_SUBJECTS}}, .opens = true},
    {0},
};
