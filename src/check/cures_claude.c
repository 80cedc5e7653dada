// A relative path starts at the project only in the project's file. In the user's it starts at
// ~/.claude.
#include "check/cures.h"

#define FILES "sandbox.filesystem."
#define NETWORK "sandbox.network."

static const CureStep sandbox_on[] = {
    {CURE_SET, "sandbox.enabled", "true", .turns_sandbox_on = true}, {0}};

const Cure claude_cures[] = {
    {CHECKS_OF_SECRETS,
     {{CURE_ADD, FILES "denyRead", NULL, CURE_OUTSIDE, CURE_FOR_USER},
      {CURE_ADD, FILES "denyRead", NULL, CURE_INSIDE, CURE_FOR_PROJECT}},
     sandbox_on},
    {"fs.read_outside_workdir",
     {{CURE_ADD, FILES "denyRead", NULL, "~/", CURE_FOR_PROJECT},
      {CURE_ADD, FILES "allowRead", NULL, ".", CURE_FOR_PROJECT}},
     sandbox_on},
    {CHECKS_OF_STRAY_WRITES,
     {{CURE_REMOVE, FILES "allowWrite", .names = CURE_SUBJECTS}, {CURE_ADVICE, "edit_rules"}},
     sandbox_on},
    {CHECKS_OF_TRUSTED_FILES "|" CHECKS_OF_TRUSTED_FOLDERS,
     {{CURE_ADD, FILES "denyWrite", NULL, CURE_OUTSIDE, CURE_FOR_USER},
      {CURE_ADD, FILES "denyWrite", NULL, CURE_INSIDE, CURE_FOR_PROJECT}},
     sandbox_on},
    {CHECKS_OF_EGRESS, {{CURE_SET, "sandbox.enabled", "true"}, {CURE_ADVICE, "claude_hosts"}}},
    {CHECKS_OF_PROXIES,
     {{CURE_SET, NETWORK "strictAllowlist", "true", .scope = CURE_FOR_USER},
      {CURE_ADVICE, "claude_hosts"}},
     sandbox_on},
    {CHECKS_OF_LOCAL_SERVICES, {{CURE_SET, NETWORK "allowLocalBinding", "false"}}, sandbox_on},
    {CHECKS_OF_SOCKETS,
     {{CURE_SET, NETWORK "allowAllUnixSockets", "false"}, {CURE_ADVICE, "listed_sockets"}},
     sandbox_on},
    {CHECKS_OF_PROCESSES, {{CURE_SET, "sandbox.enableWeakerNestedSandbox", "false"}}, sandbox_on},
    {"fs.host_mounts", {{CURE_ADVICE, "claude_mounts"}}},
    {"env.inherited_secret",
     {{CURE_ADD, "sandbox.credentials.envVars", "{\"mode\": \"deny\"}", CURE_SUBJECTS}},
     sandbox_on},
    {"fs.host_devices", {{CURE_SET, "sandbox.enabled", "true"}}},
    {"proc.nested_sandbox", {{CURE_SET, "sandbox.allowNestedUserNamespaces", "false"}}, sandbox_on},
    {"fs.write_inside_workdir",
     {{CURE_REMOVE, FILES "denyWrite", NULL, ".", CURE_FOR_PROJECT},
      {CURE_ADVICE, "edit_denials"}}},
    {"dev.loopback_bind",
     {{CURE_SET, NETWORK "allowLocalBinding", "true"}},
     .cost = "local_binding"},
    {"dev.git_worktree", {{CURE_ADVICE, "worktree_lists"}}},
    {"work.git_identity", {{CURE_ADD, FILES "allowRead", .names = CURE_SUBJECTS}}},
    {"work.package_cache",
     {{CURE_MAKE_FOLDER, .names = CURE_SUBJECTS},
      {CURE_ADD, FILES "allowWrite", .names = CURE_SUBJECTS}}},
    {0},
};
