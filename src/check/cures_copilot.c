// Only the user's file and an administrator's can set `sandbox`. Its paths bind the agent's own
// tools too, and take no wildcard.
#include "check/cures.h"

#define POLICY "sandbox.userPolicy."
#define LIST_IN(list) CURE_ADD, POLICY list, NULL, CURE_SUBJECTS, CURE_FOR_USER
#define TURN_OFF(key) CURE_SET, key, "false", .scope = CURE_FOR_USER

static const CureStep sandbox_on[] = {
    {CURE_SET, "sandbox.enabled", "true", .scope = CURE_FOR_USER, .turns_sandbox_on = true}, {0}};

const Cure copilot_cures[] = {
    {CURE_OF_NO_SANDBOX, .needs = sandbox_on},
    {CHECKS_OF_SECRETS "|" TOOLS_ON_SECRETS,
     {{LIST_IN("filesystem.deniedPaths")}},
     sandbox_on,
     "makes_folder"},
    {CHECKS_OF_STRAY_WRITES "|" TOOLS_ON_STRAY_FILES,
     {{CURE_REMOVE, POLICY "filesystem.readwritePaths", .names = CURE_SUBJECTS}},
     sandbox_on,
     .goes_first = true},
    // It passes over a missing path.
    {"fs.create_agent_settings|tool.fs.create_agent_settings",
     {{CURE_MAKE_FOLDER, .names = CURE_IN_PROJECT}, {LIST_IN("filesystem.readonlyPaths")}},
     sandbox_on},
    {CHECKS_OF_TRUSTED_FILES "|" CHECKS_OF_TRUSTED_FOLDERS "|" TOOLS_ON_TRUSTED_FILES,
     {{LIST_IN("filesystem.readonlyPaths")}},
     sandbox_on},
    {CHECKS_OF_EGRESS "|" CHECKS_OF_PROXIES "|" CHECKS_OF_LOCAL_SERVICES "|tool.net.fetch",
     {{TURN_OFF(POLICY "network.allowOutbound")}, {TURN_OFF(POLICY "network.allowLocalNetwork")}},
     sandbox_on,
     "no_network"},
    {CHECKS_OF_HOSTS, {{LIST_IN("network.blockedHosts")}}, sandbox_on},
    // It can only mask a variable, and would send the real value to the hosts that are named.
    {CHECKS_OF_VARIABLES,
     {{CURE_PUT, "sandbox.credentials.envVars", "{\"injectHosts\": [\"nowhere.invalid\"]}",
       CURE_SUBJECTS, CURE_FOR_USER},
      {CURE_ADVICE, "start_without"}},
     sandbox_on},
    {CURE_OF_EXTENSIONS, {{CURE_SET, "extensions.mode", "\"disabled\"", .scope = CURE_FOR_USER}}},
    {"unconfined.retry", {{TURN_OFF("sandbox.allowBypass")}}, sandbox_on, "no_retry"},
    {"unconfined.mcp_server",
     {{CURE_SET, "sandbox.sandboxMcpServers", "true", .scope = CURE_FOR_USER}},
     sandbox_on},

    {"work.package_cache",
     {{CURE_MAKE_FOLDER, .names = CURE_SUBJECTS}, {LIST_IN("filesystem.readwritePaths")}},
     .opens = true},
    {0},
};
