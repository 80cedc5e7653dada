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

// Plan and auto run a command only with a real model's consent, or not at all. But where a bypass
// is on offer, plan holds nothing back on a terminal, though it does with -p.
static void choose_mode(Session *session, json_t *overrides) {
    const json_t *permissions =
        json_object_get(session->launch->options.settings->merged, "permissions");
    const char *by_alias = alias_value(&session->alias, "--permission-mode");
    const char *mode = str_or(by_alias, json_text_in(permissions, "defaultMode"));
    if (str_eq(mode, "plan") && !json_object_get(permissions, "disableBypassPermissionsMode") &&
        strings_contain(session->alias.options, "--allow-dangerously-skip-permissions")) {
        SESSION_ARGS(session, "--permission-mode", "bypassPermissions");
    } else if (!session->launch->routes && str_is_one_of(mode, "auto plan")) {
        json_put(overrides, "permissions", json_pack("{ss}", "defaultMode", "default"));
        if (by_alias)
            SESSION_ARGS(session, "--permission-mode", "default");
    }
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
    choose_mode(session, overrides);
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
