#include "settings/excerpt.h"

#include "settings/key_paths.h"

json_t *settings_excerpt(const Settings *settings) {
    static const char *const keys[DIALECT_COUNT] = {
        [DIALECT_CLAUDE] = "sandbox permissions env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB",
        [DIALECT_CODEX] = "sandbox_mode sandbox_workspace_write default_permissions permissions "
                          "approval_policy shell_environment_policy features windows",
        [DIALECT_GEMINI] = "tools.sandbox tools.sandboxAllowedPaths tools.sandboxNetworkAccess "
                           "security.toolSandboxing security.environmentVariableRedaction",
        [DIALECT_COPILOT] = "sandbox",
    };
    if (settings->dialect == DIALECT_SRT)
        return settings->merged;
    return key_paths_copy(settings->merged, str_or(keys[settings->dialect], ""));
}
