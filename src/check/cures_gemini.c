// Its sandbox has no setting that hides a file outside the project, or a socket.
#include "check/cures.h"

#define REDACTION "security.environmentVariableRedaction."

static const CureStep sandbox_on[] = {
    {CURE_SET, "security.toolSandboxing", "true", .turns_sandbox_on = true}, {0}};

const Cure gemini_cures[] = {
    {CURE_OF_NO_SANDBOX, .needs = sandbox_on},
    {CHECKS_OF_STRAY_WRITES "|fs.write_shell_rc|fs.write_path_folder|"
                            "fs.write_autostart|" CHECKS_OF_EGRESS "|" CHECKS_OF_LOCAL_SERVICES
                            "|" CHECKS_OF_PROCESSES,
     {{CURE_SET, "security.toolSandboxing", "true"}}},
    {CHECKS_OF_VARIABLES,
     {{CURE_SET, REDACTION "enabled", "true"},
      {CURE_ADD, REDACTION "blocked", .names = CURE_SUBJECTS}},
     .cost = "secret_names"},
    {TOOLS_ON_SECRETS "|tool.fs.read_outside_workdir|" TOOLS_ON_STRAY_FILES
                      "|" TOOLS_ON_TRUSTED_FILES,
     {{CURE_REMOVE, "context.includeDirectories", .names = CURE_OUTSIDE}}},
    {"unconfined.retry", {{CURE_ADVICE, "deny_widening"}}},
    {"tool.net.fetch|unconfined.allow_rule",
     {{CURE_SET, "general.defaultApprovalMode", "\"default\"", .instead_of = "\"auto_edit\""}},
     .cost = "asks_to_edit"},
    {"tool.net.fetch", {{CURE_ADD, "tools.exclude", .names = "web_fetch"}}, .cost = "no_fetch"},
    {"unconfined.hook", {{CURE_SET, "hooksConfig.enabled", "false"}}, .cost = "no_hooks"},
    {0},
};
