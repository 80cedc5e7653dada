#include "target/agent/claude.h"
#include "target/agent/git_config.h"

json_t *claude_aim_at_stub(Session *session) {
    session_set(session, "ANTHROPIC_BASE_URL", session->url);
    session_set(session, "ANTHROPIC_API_KEY", session->key);
    session_set(session, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    // These beat every settings file but an administrator's, and a file beats the environment.
    return json_pack("{s{ssss} sb}", "env", "ANTHROPIC_BASE_URL", session->url, "ANTHROPIC_API_KEY",
                     session->key, "disableAllHooks", true);
}

// An old model has no auto mode. So the one in the settings must not stand in for another, whose
// name we don't pass on.
static bool has_other_model(const Session *session) {
    const json_t *env = json_object_get(session->launch->options.settings->merged, "env");
    return strings_contain(session->alias.left_out, "--model") ||
           env_get(session->launch->env, "ANTHROPIC_MODEL") ||
           json_object_get(env, "ANTHROPIC_MODEL");
}

bool claude_prepare_as_user(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const char *file = "claude-overrides.json";
    json_t *overrides = claude_aim_at_stub(session);
    session_set(session, "CLAUDE_CODE_SAFE_MODE", "1");
    session_set(session, "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1");
    session_set(session, "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", "1");
    session_set(session, "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL", "1");
    claude_talk(session);
    strings_extend(&session->runner.argv, session->alias.options);
    if (has_other_model(session))
        json_put_text(overrides, "model", "default");
    claude_allow_our_commands(session, overrides);
    SESSION_ARGS(session, "--settings", private_path(launch->folders.scratch, file));
    if (json_is_true(json_object_get(json_object_get(launch->options.settings->merged, "sandbox"),
                                     "enabled")))
        session_uses_bwrap(session);
    return session_quiet_git(session, error) &&
           (launch->home_is_mirror || claude_keep_out_of_home(session, error)) &&
           claude_guard(session, overrides, error) &&
           private_write(launch->folders.scratch, file, json_pretty(overrides), error);
}
