#include "io/output.h"
#include "settings/settings.h"
#include "target/agent/agent.h"
#include "target/agent/claude_trial.h"
#include "target/named_programs.h"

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

// A number, a flag or a null names nothing, so the agent itself can be left to judge those.
static void add_plain_values(json_t *tree, json_t *settings) {
    const char *key;
    json_t *value;
    json_object_foreach (tree, key, value)
        if (!json_is_string(value) && !json_object_size(value) && !json_array_size(value) &&
            !json_object_get(settings, key))
            json_put(settings, key, value);
}

// The files that Claude Code would take. In an administrator's, it passes over a bad value.
static Settings taken_files(const Session *session, json_t *doubtful_values) {
    const Settings *given = session->launch->options.settings;
    Settings taken = *given;
    taken.files = (__typeof__(taken.files)){0};
    EACH (file, given->files) {
        FileFate fate = file->scope == SCOPE_MANAGED
                            ? FILE_TAKEN
                            : claude_try_file(session->launch, session->runner.env, file->tree);
        if (fate != FILE_TAKEN && !os_interrupted())
            output_warning(
                MSG(fate == FILE_DROPPED ? "target.file_dropped" : "target.file_in_doubt", "file",
                    file->name));
        if (fate == FILE_IN_DOUBT)
            add_plain_values(file->tree, doubtful_values);
        if (fate != FILE_DROPPED)
            LIST_ADD(taken.files, *file);
    }
    return taken;
}

// The one mode that changes the sandbox. Without it we would call an open proxy closed.
static void add_permission_mode(const Settings *taken, json_t *settings) {
    const char *mode = NULL;
    EACH (file, taken->files)
        mode =
            str_or(json_get_text(json_object_get(file->tree, "permissions"), "defaultMode"), mode);
    if (str_eq(mode, "bypassPermissions"))
        json_put_text(json_object_get(settings, "permissions"), "defaultMode", mode);
}

static json_t *users_settings(const Session *session, Error *error) {
    const Launch *launch = session->launch;
    json_t *settings = json_object();
    if (!launch->options.settings)
        return settings;
    if (!settings_to_claude(launch->options.settings, launch->workdir, error))
        return NULL;
    EACH (file, launch->options.settings->files)
        if (!names_no_other_program(json_object_get(file->tree, "sandbox"), error))
            return NULL;
    Settings taken = taken_files(session, settings);
    json_object_update(settings, settings_to_claude(&taken, launch->workdir, error));
    add_permission_mode(&taken, settings);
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
    const json_t *own = users_settings(session, error);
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
