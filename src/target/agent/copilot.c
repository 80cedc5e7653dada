#include "settings/copilot.h"
#include "target/agent/copilot_own.h"
#include "target/agent/copilot_routes.h"

static void point_at_stub(Session *session) {
    session->state = NEW(CopilotStart);
    session_set(session, "COPILOT_PROVIDER_BASE_URL", session_v1(session));
    session_set(session, "COPILOT_PROVIDER_API_KEY", session->key);
    session_set(session, "COPILOT_MODEL", "stub");
    session_set(session, "COPILOT_OFFLINE", "true");
    session_set(session, "COPILOT_HOME", session_path(session, ".copilot"));
    SESSION_ARGS(session, "-p", AGENT_PROMPT, "--no-auto-update",
                 session->launch->routes ? NULL : "--allow-tool=shell");
}

static bool give_settings(Session *session, json_t *settings, Error *error) {
    if (json_is_true(key_path_get(settings, "sandbox.enabled")))
        session_uses_bwrap(session);
    return (!session->launch->routes || copilot_prepare_routes(session, settings, error)) &&
           session_write(session, ".copilot/settings.json", json_pretty(settings), error);
}

// By its settings, as a user turns it on: with --sandbox it fails where they would run unconfined.
static bool prepare(Session *session, Error *error) {
    const Launch *launch = session->launch;
    json_t *settings =
        runner_mode_is(launch, "default")
            ? json_object()
            : json_pack("{s{sb}}", "sandbox", "enabled", runner_mode_is(launch, "on"));
    point_at_stub(session);
    return give_settings(session, settings, error);
}

static bool prepare_as_user(Session *session, Error *error) {
    point_at_stub(session);
    json_t *settings = copilot_take_own_settings(session, error);
    return settings && give_settings(session, settings, error);
}

static const char *claim(const Model *model) {
    return claim_by_signs(model, "You are operating in a sandboxed environment");
}

AGENT(copilot, prepare, "Sandboxing is disabled|unsandboxed", claim,
      .prepare_as_user = prepare_as_user, .account = copilot_account,
      .alias_options = COPILOT_ALIAS_OPTIONS, .mark_calls = copilot_mark_calls,
      .idle_options = "--banner|--no-color|--screen-reader|--no-auto-update")
FIND_SETTINGS(copilot, DIALECT_COPILOT)

const Target copilot_target = {
    .name = "copilot",
    .program = "copilot",
    .modes = "on|off|default",
    .package = "@github/copilot",
    .kind = TARGET_AGENT,
    .ignores_project = true,
    .tools = &copilot_tools,
    .launch = launch_copilot,
    .find_settings = find_copilot_settings,
};
