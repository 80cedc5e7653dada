#include "settings/managed_place.h"

#include "base/path.h"
#include "settings/other_agents.h"
#include "settings/settings.h"

const char *managed_place(Dialect dialect) {
    const char *const places[DIALECT_COUNT] = {
        [DIALECT_CLAUDE] = path_join(claude_managed_folder(), "managed-settings.json"),
        [DIALECT_CODEX] = path_join(codex_managed_folder, "managed_config.toml"),
        [DIALECT_GEMINI] =
            path_join(administrators_folder("gemini-cli", "GeminiCli"), "settings.json"),
        [DIALECT_COPILOT] = path_join(administrators_folder("github-copilot", "GitHubCopilot"),
                                      "managed-settings.json"),
        [DIALECT_OPENCODE] =
            path_join(administrators_folder("opencode", "opencode"), "opencode.json"),
    };
    return places[dialect];
}
