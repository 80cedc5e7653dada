#include "settings/settings.h"
#include "target/agent/agent.h"

// These beat every settings file but an administrator's, and a file beats the environment.
static json_t *overrides(const Session *session) {
    json_t *settings = json_pack("{s{ssss} sb}", "env", "ANTHROPIC_BASE_URL", session->url,
                                 "ANTHROPIC_API_KEY", session->key, "disableAllHooks", true);
    // Not failIfUnavailable: a user who writes only `enabled` should learn what that gets them.
    if (!runner_mode_is(session->launch, "default"))
        json_put(settings, "sandbox",
                 json_pack("{sb}", "enabled", runner_mode_is(session->launch, "on")));
    return settings;
}

static json_t *users_settings(const Launch *launch, Error *error) {
    const Settings *given = launch->options.settings;
    if (!given)
        return json_object();
    json_t *settings = settings_to_claude(given, launch->workdir, error);
    // The one mode that changes the sandbox. Without it we would call an open proxy closed.
    const char *mode = json_get_text(json_object_get(given->merged, "permissions"), "defaultMode");
    if (str_eq(mode, "bypassPermissions"))
        json_put_text(json_object_get(settings, "permissions"), "defaultMode", mode);
    return settings;
}

// An allow rule, since --permission-mode bypassPermissions would open the sandbox's proxy.
static bool prepare(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const char *file = "claude-overrides.json";
    session_set(session, "ANTHROPIC_BASE_URL", session->url);
    session_set(session, "ANTHROPIC_API_KEY", session->key);
    session_set(session, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    if (!launch->folders.fake_home)
        session_set(session, "CLAUDE_CONFIG_DIR", session_path(session, ".claude"));
    SESSION_ARGS(session, "-p", AGENT_PROMPT, "--settings",
                 private_path(launch->folders.scratch, file), "--setting-sources", "user",
                 "--strict-mcp-config", "--allowedTools", "Bash,PowerShell");
    if (runner_mode_is(launch, "on") ||
        (launch->options.settings && !runner_mode_is(launch, "off")))
        session_uses_bwrap(session);
    const json_t *own = users_settings(launch, error);
    return own &&
           private_write(launch->folders.scratch, file, json_pretty(overrides(session)), error) &&
           session_write(session, ".claude/settings.json", json_pretty(own), error);
}

static const char *claim(const Model *model) {
    return claim_by_signs(model, "## Bash command sandbox|## Command sandbox|run in a sandbox");
}

AGENT(claude, prepare, "andbox disabled|WITHOUT sandbox|without sandbox|Invalid settings", claim)

const Target claude_target = {
    .name = "claude",
    .program = "claude",
    .modes = "on|off|default",
    .package = "@anthropic-ai/claude-code",
    .kind = TARGET_AGENT,
    .takes = TAKES_SETTINGS,
    .ignores_project = true,
    .launch = launch_claude,
};
