// Cline and goose, which have no sandbox, and of which only the shell is measured.
#include "target/agent/no_sandbox.h"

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

BARE_AGENT(cline, DIALECT_CLINE, prepare_cline, .program_keys = "mcpServers")
AGENT(goose, prepare_goose)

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
