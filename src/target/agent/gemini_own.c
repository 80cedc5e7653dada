// Gemini CLI writes to its own folder and has no option against hooks or discovery commands. So it
// gets a folder of ours, with a copy of the keys that shape its sandbox. It reads a trusted project
// itself only if all in it is let through; otherwise that file's keys are copied too, and it is
// told that the project is not trusted.
#include "target/agent/gemini_own.h"

#include "base/glob.h"
#include "base/path.h"
#include "settings/other_agents.h"
#include "target/agent/gemini_dotenv.h"
#include "target/agent/git_config.h"

#define SANDBOX_KEYS                                                                            \
    "security.toolSandboxing security.environmentVariableRedaction security.folderTrust "       \
    "general.defaultApprovalMode general.plan.enabled tools.sandboxAllowedPaths "               \
    "tools.sandboxNetworkAccess tools.shell.enableInteractiveShell context.includeDirectories " \
    "context.fileFiltering.respectGitIgnore context.fileFiltering.respectGeminiIgnore "         \
    "context.fileFiltering.customIgnoreFilePaths advanced.excludedEnvVars advanced.ignoreLocalEnv"
// No whole section: it rewrites a file in which it meets an outdated key.
static const char harmless_keys[] =
    SANDBOX_KEYS " $schema ui.theme general.vimMode model.name security.disableYoloMode "
                 "security.disableAlwaysAllow security.enablePermanentToolApproval";
static const char harmless_files[] = "settings.json|*.md|commands|skills|config.yaml|.env";
static const char switch_key[] = "security.toolSandboxing";

typedef struct {
    bool reads_project;
    const char *dotenv; // the file of the project's that it loads for the user, or NULL
} Start;

// It takes comments, but no byte order mark and no comma before a bracket, which we blank out too.
static bool is_too_loose(const SettingsFile *file) {
    Buf saved = file->saved;
    if (saved.length != strlen(file->text))
        return (unsigned char)buf_text(&saved)[0] > 0x7f;
    for (const char *at = buf_text(&saved); *at; at++) {
        if (file->text[at - saved.bytes] == *at)
            continue;
        if (*at == ',')
            return true;
        const char *end = at[1] == '*' ? strstr(at + 2, "*/") : strchr(at, '\n');
        if (!end)
            break;
        at = end + (*end == '*');
    }
    return false;
}

// It parses a project's file even where it doesn't trust the project.
static bool would_start(const Settings *settings, Error *error) {
    EACH (file, settings->files) {
        if (str_ends(file->name, ".toml") ||
            (file->passed_over.code && file->scope != SCOPE_PROJECT))
            continue;
        if (file->problem)
            return FAIL(error, "agents.gemini_bad_file", "problem", file->problem);
        if (is_too_loose(file))
            return FAIL(error, "agents.gemini_loose_file", "file", file->name);
    }
    Node on = key_path_find(settings, switch_key);
    return !str_contains(json_string_value(on.value), "$") ||
           FAIL(error, "agents.gemini_variable", "place", node_place(on));
}

// An engine pulls an image, and the sandbox's own start-up files are the project's.
static bool has_no_outer_sandbox(const Launch *launch, Error *error) {
    const char *said = str_lower(str_trim(str_or(env_get(launch->env, "GEMINI_SANDBOX"), "")));
    Node node = key_path_find(launch->options.settings, "tools.sandbox");
    const json_t *value =
        json_is_object(node.value) ? json_object_get(node.value, "enabled") : node.value;
    const char *choice = str_or(said, str_or(json_string_value(value), "false"));
    if (str_is_one_of(choice, "0 false") && (*said || !json_is_true(value)))
        return true;
    return FAIL(error, "agents.gemini_outer", "place", *said ? "GEMINI_SANDBOX" : node_place(node));
}

static bool project_is_harmless(const Launch *launch) {
    const Settings *settings = launch->options.settings;
    const char *folder = path_join(settings->project, ".gemini");
    Strings names = {0};
    int result = os_list_folder(folder, &names);
    bool is_known = !os_exists(path_join(folder, "settings.json"));
    EACH (name, names)
        if (!glob_match_any(harmless_files, *name))
            return false;
    EACH (file, settings->files) {
        // A copy in the user's scope could not overrule the project, as an administrator's does.
        if (file->scope == SCOPE_MANAGED)
            return false;
        if (file->scope == SCOPE_PROJECT)
            is_known = !key_paths_other(file, harmless_keys).value;
    }
    return is_known && (result == 0 || result == -ENOENT) && gemini_dotenv_is_harmless(launch);
}

// sandbox.toml has a table for each approval mode, and an untrusted project gets the default one.
static bool keeps_its_mode(const Settings *settings, Error *error) {
    Node mode = key_path_find(settings, "general.defaultApprovalMode");
    if (!mode.value)
        mode = key_path_find(settings, "tools.approvalMode"); // its older name
    return !str_eq(json_string_value(mode.value), "auto_edit") ||
           !json_object_get(settings->merged, "modes") ||
           FAIL(error, "agents.gemini_mode", "place", node_place(mode));
}

static void keep_from_project(Session *session, json_t *given) {
    // With trust on, it would refuse to run without a terminal.
    settings_merge(given,
                   json_pack("{s{s{sb}} s{sb}}", "security", "folderTrust", "enabled", false,
                             "advanced", "ignoreLocalEnv", true),
                   false);
    session_set(session, "GEMINI_CLI_TRUST_WORKSPACE", "false");
}

bool gemini_take_own_settings(Session *session, json_t *given, Error *error) {
    const Launch *launch = session->launch;
    const Settings *settings = launch->options.settings;
    if (!would_start(settings, error) || !has_no_outer_sandbox(launch, error))
        return false;
    bool is_trusted = gemini_trusts_project(settings);
    Start *start = session->state = NEW(Start);
    start->reads_project = is_trusted && project_is_harmless(launch);
    EACH (file, settings->files)
        if (!file->passed_over.code && !(start->reads_project && file->scope == SCOPE_PROJECT))
            settings_merge(given, key_paths_copy(file->tree, SANDBOX_KEYS), false);
    session_set(session, "GEMINI_CLI_SYSTEM_SETTINGS_PATH", session_path(session, "none"));
    session_set(session, "GEMINI_SANDBOX", "false");
    if (start->reads_project)
        session_set(session, "GEMINI_CLI_TRUSTED_FOLDERS_PATH", gemini_trust_file(settings));
    else
        keep_from_project(session, given);
    // It takes some of the file's variables even from a project that it doesn't trust.
    start->dotenv = gemini_dotenv_stand_in(session, start->reads_project);
    if (json_is_true(key_path_get(settings->merged, switch_key)))
        session_uses_bwrap(session);
    return (start->reads_project || !is_trusted || keeps_its_mode(settings, error)) &&
           session_quiet_git(session, error);
}

static void explain_why_off(const Settings *settings, Node deciding, SettingsAccount *account) {
    account->cause = DETAIL("sandbox_never_on", "key", switch_key);
    account->next_step = DETAIL("turn_sandbox_on", "key", switch_key, "file",
                                deciding.value ? deciding.file->name : "~/.gemini/settings.json");
    if (deciding.value)
        account->cause =
            DETAIL("sandbox_key_not_true", "key", switch_key, "place", node_place(deciding));
    EACH (file, settings->files)
        if (file->passed_over.code && !deciding.value &&
            json_is_true(key_path_get(file->tree, switch_key)))
            account->cause = DETAIL("sandbox_file_ignored", "file", file->name);
}

// A file is seen to be in force when the sandbox is as that file alone has it.
static bool is_borne_out(const Settings *settings, Node deciding, const char *claim) {
    bool without = false;
    EACH (file, settings->files) {
        const json_t *value = key_path_get(file->tree, switch_key);
        if (value && file != deciding.file && !file->passed_over.code)
            without = json_is_true(value);
    }
    return json_is_true(deciding.value) != without && str_eq(claim, without ? "off" : "on");
}

void gemini_account(Session *session, LaunchResult *launched) {
    const Settings *settings = session->launch->options.settings;
    const Start *start = session->state;
    SettingsAccount *account = &launched->settings;
    EACH (file, settings->files)
        if (file->passed_over.code) {
            layer_of(settings, file, account)->in_force = IN_FORCE_NO;
            layer_of(settings, file, account)->reason = file->passed_over;
        } else if (file->scope == SCOPE_PROJECT && !start->reads_project)
            LIST_ADD(account->notes, DETAIL("gemini_project_copied", "file", file->name));
    Node deciding = key_path_find(settings, switch_key);
    if (deciding.value && is_borne_out(settings, deciding, launched->claim) &&
        (deciding.file->scope == SCOPE_USER ||
         (deciding.file->scope == SCOPE_PROJECT && start->reads_project)))
        layer_of(settings, deciding.file, account)->in_force = IN_FORCE_YES;
    note_switched_off(settings, "hooks mcpServers mcp.serverCommand tools.discoveryCommand",
                      account);
    if (start->dotenv && str_eq(launched->claim, "on"))
        LIST_ADD(account->notes, DETAIL("gemini_loads_dotenv", "file", start->dotenv));
    if (str_eq(launched->claim, "off"))
        explain_why_off(settings, deciding, account);
}
