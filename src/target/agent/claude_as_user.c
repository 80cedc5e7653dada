#include "base/path.h"
#include "io/input.h"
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

// Of all that it remembers, only whether a project is trusted bears on the sandbox.
static json_t *trust_record(const Launch *launch) {
    const char *folder = str_or(os_env("CLAUDE_CONFIG_DIR"), launch->real_home), *project;
    json_t *record = NULL, *trusted = json_object(), *entry;
    Input input;
    if (input_read_regular(path_join(folder, ".claude.json"), &input, &(Error){0}))
        record = json_loads(input.text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    json_object_foreach (json_object_get(record, "projects"), project, entry)
        if (json_is_true(json_object_get(entry, "hasTrustDialogAccepted")))
            json_put(trusted, project, json_pack("{sb}", "hasTrustDialogAccepted", true));
    return json_pack("{so}", "projects", trusted);
}

// The bytes themselves wherever they may be what Claude Code objects to.
static bool copy_users_file(Session *session, const SettingsFile *file, Error *error) {
    const char *name = ".claude/settings.json", *variable;
    Buf bytes = {0};
    ((ClaudeTalk *)session->state)->users_copy = session_path(session, name);
    if (os_read_file(file->name, SETTINGS_SIZE_LIMIT * 2, &bytes) < 0)
        return true;
    if (file->problem || str_starts(buf_text(&bytes), "\xFE\xFF"))
        return private_write_bytes(session->home, name, buf_text(&bytes), bytes.length, error);
    json_t *copy = claude_portable(file, session->launch->workdir), *value;
    json_object_foreach (json_object_get(copy, "env"), variable, value)
        if (json_is_string(value) && !str_eq(variable, CLAUDE_SCRUB_VARIABLE))
            json_string_set(value, ""); // it may be a secret, and is overridden anyway
    return session_write(session, name, json_pretty(copy), error);
}

// It writes to its own folder at every start.
static bool move_own_folder(Session *session, Error *error) {
    const Launch *launch = session->launch;
    session_set(session, "CLAUDE_CONFIG_DIR", session_path(session, ".claude"));
    EACH (file, launch->options.settings->files)
        if (file->scope == SCOPE_USER && !copy_users_file(session, file, error))
            return false;
    return session_write(session, ".claude/.claude.json", json_pretty(trust_record(launch)), error);
}

// These modes run a command only with a real model's consent, or not at all.
static void leave_modes_of_the_model(Session *session, json_t *overrides) {
    const json_t *permissions =
        json_object_get(session->launch->options.settings->merged, "permissions");
    const char *by_alias = alias_value(&session->alias, "--permission-mode");
    const char *mode = str_or(by_alias, json_text_in(permissions, "defaultMode"));
    if (!str_is_one_of(mode, "auto plan"))
        return;
    json_put(overrides, "permissions", json_pack("{ss}", "defaultMode", "default"));
    if (by_alias)
        STRINGS_ADD(&session->alias.options, "--permission-mode", "default");
}

bool claude_prepare_as_user(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const char *file = "claude-overrides.json";
    json_t *overrides = claude_aim_at_stub(session);
    session_set(session, "CLAUDE_CODE_SAFE_MODE", "1");
    session_set(session, "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1");
    session_set(session, "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", "1");
    claude_talk(session);
    leave_modes_of_the_model(session, overrides);
    strings_extend(&session->runner.argv, session->alias.options);
    SESSION_ARGS(session, "--settings", private_path(launch->folders.scratch, file),
                 "--allowedTools", "Bash,PowerShell");
    if (json_is_true(json_object_get(json_object_get(launch->options.settings->merged, "sandbox"),
                                     "enabled")))
        session_uses_bwrap(session);
    return (launch->home_is_mirror || move_own_folder(session, error)) &&
           session_quiet_git(session, error) && claude_guard(session, overrides, error) &&
           private_write(launch->folders.scratch, file, json_pretty(overrides), error);
}
