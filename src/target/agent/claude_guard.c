// Claude Code reads its own files, and nothing that they name may run. So each key must be let
// through here, or be overridden, or be one that Claude Code itself says it does nothing with.
#include "base/glob.h"
#include "base/path.h"
#include "settings/dialects.h"
#include "target/agent/claude.h"
#include "target/agent/inert.h"
#include "target/managed_files.h"
#include "target/named_programs.h"

// What is measured, and what only steers the model, the screen or the choice of add-ons.
static const char let_through[] =
    "sandbox|permissions|[$_/#]*|*Model|*Models|model|modelOverrides|modelSettings|language|theme|"
    "attribution|outputStyle|companyAnnouncements|spinner*|editorMode|teammateMode|defaultShell|"
    "autoMode|worktree|plansDirectory|autoMemoryDirectory|claudeMd|claudeMdExcludes|prUrlTemplate|"
    "*McpServers|*McpjsonServers|allowedHttpHookUrls|httpHookAllowedEnvVars|*Version|"
    "strictKnownMarketplaces|blockedMarketplaces|pluginTrustMessage|skillOverrides|voice";
// Turned off by our overrides, safe mode and --strict-mcp-config, unless an administrator's.
static const char turned_off[] = "hooks|statusLine|subagentStatusLine|fileSuggestion|mcpServers|"
                                 "enabledPlugins|extraKnownMarketplaces|pluginConfigs";
// Commands, of which an empty one is none.
static const char helpers[] = "apiKeyHelper|awsAuthRefresh|awsCredentialExport|gcpAuthRefresh|"
                              "otelHeadersHelper|proxyAuthHelper";
// A value that fits no key that names a program.
static const double misfit = 7.5;

// With a TMPDIR that is too long for a socket's name, it turns its sandbox off.
bool claude_keeps_variable(const char *name, json_t *value) {
    return str_is_one_of(name, CLAUDE_SCRUB_VARIABLE " TMPDIR") ||
           (glob_match_any("DISABLE_*|CLAUDE_CODE_DISABLE_*", name) &&
            str_eq(json_string_value(value), "1"));
}

static bool is_let_through(const Session *session, const char *key, json_t *value) {
    if (str_eq(key, "env") || glob_match_any(turned_off, key) || glob_match_any(helpers, key))
        return false;
    return glob_match_any(let_through, key) || names_nothing(value, session->launch->workdir);
}

json_t *claude_harmless_part(const Session *session, json_t *tree, const char **removed) {
    json_t *kept = json_object(), *env = json_object(), *value;
    const char *key;
    *removed = NULL;
    json_object_foreach (json_object_get(tree, "env"), key, value)
        if (claude_keeps_variable(key, value))
            json_put(env, key, value);
        else
            *removed = str_or(*removed, str_format("env.%s", key));
    // These two would have it insist on the login, and turn our own overrides off.
    json_object_foreach (tree, key, value)
        if (is_let_through(session, key, value) &&
            !glob_match_any("forceLogin*|disableAllHooks", key))
            json_put(kept, key, value);
        else if (!str_eq(key, "env") && !(str_eq(key, "disableAllHooks") && json_is_true(value)))
            *removed = str_or(*removed, key);
    json_put(kept, "env", json_object_size(env) ? env : NULL);
    return kept;
}

static bool refuse(const SettingsFile *file, const char *key, const char *message, Error *error) {
    Position at = position_of_key(&file->positions, file->tree, str_copy_n(key, strcspn(key, ".")));
    return FAIL(error, message, "place", position_text(file->name, at), "key", key);
}

// Nothing overrides an administrator's file.
static bool guard_managed(const Session *session, const SettingsFile *file, Error *error) {
    const char *removed,
        *program = other_program_named(json_object_get(file->tree, "sandbox"), NULL);
    const json_t *kept = claude_harmless_part(session, file->tree, &removed);
    if (program)
        return refuse(file, str_format("sandbox.%s", program), "target.cannot_hold", error);
    return !removed || managed_replace(session->launch, file->name, json_pretty(kept)) ||
           refuse(file, removed, "target.managed_needs_mirror", error);
}

// Each variable keeps the value that it has without the file.
static void override_variables(const Session *session, json_t *env, json_t *overrides) {
    const char *name;
    json_t *value;
    json_object_foreach (env, name, value)
        if (!claude_keeps_variable(name, value))
            json_put_text(json_object_get(overrides, "env"), name,
                          str_or(env_get(session->runner.env, name), ""));
}

static const char *real_program(const char *path) {
    const char *program = os_find_program(path);
    return program && os_real_path(program, &program) == 0 ? program : NULL;
}

static bool finds_the_same(const char *search_path, const char *name) {
    Strings folders = str_fields(search_path, ":");
    const char *found = NULL;
    EACH (folder, folders)
        if (!found && path_is_absolute(*folder))
            found = real_program(path_join(*folder, name));
    return !real_program(name) || str_eq(found, real_program(name));
}

// With these it has other settings, or a sandbox that can't start, so an override would hide that.
static bool can_override_variables(const Session *session, const SettingsFile *file, Error *error) {
    const char *name;
    json_t *env = json_object_get(file->tree, "env"), *value;
    json_object_foreach (file->passed_over.code ? NULL : env, name, value) {
        const char *text = str_or(json_string_value(value), ""), *key = str_format("env.%s", name);
        bool uses_bwrap = session->runner.engine != NULL;
        if (str_eq(name, "PATH") && uses_bwrap &&
            !(finds_the_same(text, "bwrap") && finds_the_same(text, "socat")))
            return refuse(file, key, "target.path_loses_sandbox", error);
        if (glob_match_any("CLAUDE_CONFIG_DIR|" CLAUDE_REFUSED_VARIABLES, name) &&
            !claude_is_in_project(file) && !str_eq(text, str_or(os_env(name), "")))
            return refuse(file, key, "target.key_moves_settings", error);
    }
    return true;
}

// An older release has no safe mode, and even in that mode a marketplace is fetched.
static void override_plugins(const json_t *tree, json_t *overrides) {
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(tree, "enabledPlugins"), name, value)
        json_object_update_recursive(overrides,
                                     json_pack("{s{sb}}", "enabledPlugins", name, false));
    json_object_foreach (json_object_get(tree, "extraKnownMarketplaces"), name, value)
        json_object_update_recursive(
            overrides, json_pack("{s{s{s{ss ss}}}}", "extraKnownMarketplaces", name, "source",
                                 "source", "directory", "path", "/dev/null/sandgauge"));
}

typedef struct {
    const SettingsFile *file;
    const char *key; // at the top, or else of a program in `sandbox`
} Doubt;
typedef LIST(Doubt) Doubts;

static void guard_file(const Session *session, const SettingsFile *file, json_t *overrides,
                       Doubts *doubts) {
    json_t *tree = file->loose_tree ? file->loose_tree : file->tree, *value;
    const char *key;
    override_variables(session, json_object_get(tree, "env"), overrides);
    override_plugins(tree, overrides);
    json_object_foreach (tree, key, value)
        if (glob_match_any(helpers, key))
            json_put_text(overrides, key, "");
        else if (!is_let_through(session, key, value) && !str_eq(key, "env") &&
                 !glob_match_any(turned_off, key) && !file->passed_over.code)
            LIST_ADD(*doubts, (Doubt){file, key});
    if (!file->passed_over.code && other_program_named(json_object_get(tree, "sandbox"), NULL))
        LIST_ADD(*doubts, (Doubt){file, "sandbox"});
}

// Starts it in an empty folder, on files that hold only these keys, with values that lead nowhere.
static json_t *try_doubts(const Session *session, Doubts doubts) {
    const Launch *launch = session->launch;
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *folder = private_path(scratch, "doubts/project");
    json_t *users = json_pack("{sb}", "disableAllHooks", true), *projects = json_object();
    EACH (doubt, doubts)
        if (str_eq(doubt->key, "sandbox"))
            json_put(doubt->file->scope == SCOPE_USER ? users : projects, "sandbox",
                     programs_that_lead_nowhere());
        else
            json_put(users, doubt->key, json_real(misfit));
    json_t *trust = json_pack("{s{s{sb}}}", "projects", folder, "hasTrustDialogAccepted", true);
    Strings env = strings_of(session->runner.env.items, session->runner.env.count);
    env_set(&env, "CLAUDE_CONFIG_DIR", private_path(scratch, "doubts"));
    Error error;
    bool is_written =
        private_write(scratch, "doubts/settings.json", json_pretty(users), &error) &&
        private_write(scratch, "doubts/.claude.json", json_pretty(trust), &error) &&
        private_write(scratch, "doubts/project/.git/HEAD", "", &error) && // where its search ends
        private_write(scratch, "doubts/project/.claude/settings.json", json_pretty(projects),
                      &error);
    return is_written ? claude_ask_settings(launch, env, folder) : NULL;
}

// It hands back a key that it doesn't know as it is, and leaves out one that has no effect here.
static bool settle_doubts(const Session *session, Doubts doubts, Error *error) {
    const json_t *answer = try_doubts(session, doubts);
    const json_t *effective = json_object_get(answer, "effective");
    const json_t *complaints = json_object_get(answer, "errors");
    EACH (doubt, doubts) // one bad value hides the other keys, so that one is to blame
        if (json_object_get(json_index(complaints, "path"), doubt->key))
            return refuse(doubt->file, doubt->key, "target.cannot_hold", error);
    EACH (doubt, doubts) {
        const json_t *value = json_object_get(effective, doubt->key);
        if (!str_eq(doubt->key, "sandbox") && !json_is_real(value))
            return refuse(doubt->file, doubt->key, "target.cannot_hold", error);
        const char *program =
            other_program_named(json_object_get(doubt->file->tree, "sandbox"),
                                !effective || complaints ? NULL : (value ? value : json_object()));
        if (str_eq(doubt->key, "sandbox") && program)
            return refuse(doubt->file, str_format("sandbox.%s", program), "target.cannot_hold",
                          error);
    }
    return true;
}

// With an administrator's list of servers, it takes no others, and no --strict-mcp-config.
static bool guard_servers(Session *session, Error *error) {
    const char *list = path_join(claude_managed_folder(), "managed-mcp.json");
    if (!os_exists(list)) {
        SESSION_ARGS(session, "--strict-mcp-config");
        return true;
    }
    return managed_replace(session->launch, list, "{\"mcpServers\": {}}") ||
           FAIL(error, "target.managed_needs_mirror", "place", list, "key", "mcpServers");
}

bool claude_guard(Session *session, json_t *overrides, Error *error) {
    Doubts doubts = {0};
    const SettingsFile *record = &session->launch->options.settings->record;
    if (record->problem)
        return FAIL(error, "target.opaque_file", "problem", record->problem);
    if (!can_override_variables(session, record, error))
        return false;
    override_variables(session, json_object_get(record->tree, "env"), overrides);
    EACH (file, session->launch->options.settings->files) {
        if (file->is_opaque && !file->passed_over.code)
            return FAIL(error, "target.opaque_file", "problem", file->problem);
        if (!can_override_variables(session, file, error))
            return false;
        const char *unknown =
            unknown_program_named(json_object_get(file->tree, "sandbox"), session->launch->workdir);
        if (unknown && !file->passed_over.code)
            return refuse(file, str_format("sandbox.%s", unknown), "target.cannot_hold", error);
        if (file->scope != SCOPE_MANAGED)
            guard_file(session, file, overrides, &doubts);
        else if (!guard_managed(session, file, error))
            return false;
    }
    return guard_servers(session, error) &&
           (doubts.count == 0 || settle_doubts(session, doubts, error));
}
