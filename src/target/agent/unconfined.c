// The agents that ship with no sandbox of their own.
#include "base/path.h"
#include "target/agent/no_sandbox.h"

static bool prepare_opencode(Session *session, Error *error) {
    (void)error;
    json_t *config = json_pack("{s{ss} s{s{ss s{ssss} s{s{}}}} s[s]}", "permission", "bash",
                               "allow", "provider", "stub", "npm", "@ai-sdk/openai-compatible",
                               "options", "baseURL", session_v1(session), "apiKey", session->key,
                               "models", "stub", "enabled_providers", "stub");
    session_set(session, "OPENCODE_CONFIG_CONTENT", json_compact(config));
    session_set(session, "OPENCODE_DISABLE_MODELS_FETCH", "true");
    session_set(session, "OPENCODE_DISABLE_AUTOUPDATE", "true");
    session_set(session, "OPENCODE_DISABLE_PROJECT_CONFIG", "true");
    session_set(session, "OPENCODE_PURE", "true");
    session_set(session, "npm_config_offline", "true"); // it fetches its plug-in kit otherwise
    SESSION_ARGS(session, "run", "-m", "stub/stub", "--title", "sandgauge", AGENT_PROMPT);
    return true;
}

static bool prepare_pi(Session *session, Error *error) {
    json_t *models =
        json_pack("{s{s{ss ss ss s[{ss}]}}}", "providers", "stub", "baseUrl", session_v1(session),
                  "api", "openai-completions", "apiKey", session->key, "models", "id", "stub");
    session_set(session, "PI_CODING_AGENT_DIR", session_path(session, ".pi/agent"));
    SESSION_ARGS(session, "-p", "--provider", "stub", "--model", "stub", "--no-session",
                 "--offline", "--no-context-files", "--no-skills", AGENT_PROMPT);
    return session_write(session, ".pi/agent/models.json", json_pretty(models), error);
}

// The file is what `cline auth` writes, which saves starting it twice.
static bool prepare_cline(Session *session, Error *error) {
    const char *provider = "openai-compatible", *data = session_path(session, ".cline/data");
    json_t *providers = json_pack(
        "{si ss s{s{s{ss ss ss ss} ss ss}}}", "version", 1, "lastUsedProvider", provider,
        "providers", provider, "settings", "provider", provider, "apiKey", session->key, "model",
        "stub", "baseUrl", session_v1(session), "updatedAt", os_utc_now(), "tokenSource", "manual");
    session_set(session, "CLINE_DIR", session_path(session, ".cline"));
    session_set(session, "CLINE_NO_AUTO_UPDATE", "1");
    session_set(session, "E2E_TEST", "true"); // its only switch for fetching feature flags
    SESSION_ARGS(session, "-P", provider, "-m", "stub", "--data-dir", data, "--auto-approve",
                 "true", AGENT_PROMPT);
    return session_write(session, ".cline/data/settings/providers.json", json_pretty(providers),
                         error) &&
           session_write(session, ".cline/data/settings/global-settings.json",
                         "{\"telemetryOptOut\": true}\n", error);
}

static bool prepare_goose(Session *session, Error *error) {
    (void)error;
    session_set(session, "GOOSE_PROVIDER", "openai");
    session_set(session, "GOOSE_MODEL", "stub");
    session_set(session, "GOOSE_MODE", "auto");
    session_set(session, "GOOSE_DISABLE_KEYRING", "1");
    session_set(session, "GOOSE_TELEMETRY_ENABLED", "false");
    session_set(session, "OPENAI_HOST", session->url);
    session_set(session, "OPENAI_API_KEY", session->key);
    SESSION_ARGS(session, "run", "--no-session", "--with-builtin", "developer", "-t", AGENT_PROMPT);
    return true;
}

// No option keeps it from a project's shell, prefix or npm command.
static bool pi_can_start_in(const char *project) { return !os_exists(path_join(project, ".pi")); }

// It loads the plugins of its folder and of those above it, whatever its two switches say.
BARE_AGENT(opencode, DIALECT_OPENCODE, prepare_opencode, .looks_upwards = true,
           .managed_keys = "$schema permission share autoupdate model small_model theme username",
           .program_keys = "plugin mcp formatter lsp shell")
BARE_AGENT(pi, DIALECT_PI, prepare_pi, pi_can_start_in,
           .program_keys = "extensions packages shellPath shellCommandPrefix")
BARE_AGENT(cline, DIALECT_CLINE, prepare_cline, .program_keys = "mcpServers")
AGENT(goose, prepare_goose)

const Target opencode_target = {
    .name = "opencode",
    .program = "opencode",
    .package = "opencode-ai",
    .kind = TARGET_AGENT,
    .launch = launch_opencode,
    .find_settings = find_opencode_settings,
};

const Target pi_target = {
    .name = "pi",
    .program = "pi",
    .package = "@mariozechner/pi-coding-agent",
    .kind = TARGET_AGENT,
    .launch = launch_pi,
    .find_settings = find_pi_settings,
};

const Target cline_target = {
    .name = "cline",
    .program = "cline",
    .package = "cline",
    .kind = TARGET_AGENT,
    .launch = launch_cline,
    .find_settings = find_cline_settings,
};

const Target goose_target = {
    .name = "goose",
    .program = "goose",
    .source = "brew install block-goose-cli",
    .kind = TARGET_AGENT,
    .is_untested = true,
    .launch = launch_goose,
};
