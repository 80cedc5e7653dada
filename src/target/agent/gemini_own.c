// Gemini CLI writes to its own folder and has no option against hooks or discovery commands. So it
// gets a folder of ours, with a copy of the keys that shape its sandbox. It reads a trusted project
// itself only if all in it is let through; otherwise that file's keys are copied too, and it is
// told that the project is not trusted.
#include "target/agent/gemini_own.h"

#include "base/glob.h"
#include "base/path.h"
#include "settings/gemini.h"
#include "settings/shell_lines.h"
#include "target/agent/gemini_dotenv.h"
#include "target/agent/gemini_routes.h"
#include "target/agent/git_config.h"

#define SANDBOX_KEYS                                                                           \
    "security.toolSandboxing security.environmentVariableRedaction security.folderTrust "      \
    "security.disableYoloMode general.defaultApprovalMode general.plan.enabled "               \
    "tools.sandboxAllowedPaths tools.sandboxNetworkAccess tools.shell.enableInteractiveShell " \
    "context.fileFiltering.respectGitIgnore context.fileFiltering.respectGeminiIgnore "        \
    "advanced.ignoreLocalEnv"
// The lists that it joins over its files.
#define JOINED_KEYS                                                           \
    "context.includeDirectories context.fileFiltering.customIgnoreFilePaths " \
    "advanced.excludedEnvVars"
// No whole section: it rewrites a file in which it meets an outdated key.
static const char harmless_keys[] =
    SANDBOX_KEYS " " JOINED_KEYS " $schema ui.theme general.vimMode model.name "
                 "security.disableAlwaysAllow security.enablePermanentToolApproval";
static const char harmless_files[] = "settings.json|*.md|commands|skills|config.yaml|.env";
static const char switch_key[] = "security.toolSandboxing";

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

// It puts variables into a text, and takes "false" or 0 for false. We go by the value as written.
static Node loose_switch(Node node) {
    const char *name, *text = json_string_value(node.value);
    json_t *value;
    json_object_foreach (node.value, name, value) {
        Node found = loose_switch(node_member(node, name));
        if (found.value)
            return found;
    }
    bool is_loose = text ? strchr(text, '$') || !glob_match("*pprovalMode", node.key)
                         : json_is_number(node.value);
    return is_loose ? node : (Node){0};
}

static bool has_plain_switches(const SettingsFile *file, Error *error) {
    Strings keys = str_fields(SANDBOX_KEYS " " GEMINI_OLDER_MODE_KEY " hooksConfig.enabled", " ");
    EACH (key, keys) {
        Node loose = loose_switch(key_path_in(file, *key));
        if (loose.value)
            return FAIL(error, "agents.gemini_variable", "place", node_place(loose));
    }
    return true;
}

// It parses a project's file even where it doesn't trust the project.
static bool would_start(const Settings *settings, Error *error) {
    EACH (file, settings->files) {
        if (gemini_is_policy(file) || (file->passed_over.code && file->scope != SCOPE_PROJECT))
            continue;
        if (file->problem)
            return FAIL(error, "agents.gemini_bad_file", "problem", file->problem);
        if (is_too_loose(file))
            return FAIL(error, "agents.gemini_loose_file", "file", file->name);
        if (!file->passed_over.code && !has_plain_switches(file, error))
            return false;
    }
    return true;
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

// It lacks most of the user's variables. It would print a value that is no folder, such as a
// secret.
static const char *folder_named(const Settings *settings, const char *text) {
    const char *path = gemini_with_home(settings, shell_with_variables(text));
    return os_is_folder(path) ? path : gemini_with_home(settings, text);
}

// A copy of a file's lists that means the same in our folder.
static json_t *joined_keys_of(const Settings *settings, const SettingsFile *file) {
    json_t *copy = json_deep_copy(key_paths_copy(file->tree, JOINED_KEYS)), *folder;
    json_t *folders = json_object_get(json_object_get(copy, "context"), "includeDirectories");
    size_t index;
    json_array_foreach (folders, index, folder)
        if (json_is_string(folder))
            json_string_set(folder, folder_named(settings, json_string_value(folder)));
    return copy;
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
        if (file->scope == SCOPE_MANAGED && !gemini_is_policy(file))
            return false;
        if (file->scope == SCOPE_PROJECT)
            is_known =
                !key_paths_other(file, harmless_keys).value &&
                json_equal(joined_keys_of(settings, file), key_paths_copy(file->tree, JOINED_KEYS));
    }
    return is_known && (result == 0 || result == -ENOENT) && gemini_dotenv_is_harmless(launch);
}

// An untrusted project gets the default mode. In yolo the sandbox has the network, and sandbox.toml
// has a table for each other mode.
static bool has_same_sandbox(const Settings *settings, Error *error) {
    const char *place, *mode = gemini_mode(settings, &place);
    if (str_eq(mode, "yolo"))
        return FAIL(error, "agents.gemini_yolo", "place", place);
    return !str_eq(mode, "auto_edit") || !json_object_get(settings->merged, "modes") ||
           FAIL(error, "agents.gemini_mode", "place", place);
}

void gemini_copy_sandbox_keys(const Settings *settings, bool with_project, json_t *given) {
    EACH (file, settings->files) {
        if (file->passed_over.code || (!with_project && file->scope == SCOPE_PROJECT))
            continue;
        json_put(json_object_get(given, "general"), "defaultApprovalMode",
                 json_deep_copy(key_path_get(file->tree, GEMINI_OLDER_MODE_KEY)));
        settings_merge(given, key_paths_copy(file->tree, SANDBOX_KEYS), false);
        settings_merge(given, joined_keys_of(settings, file), true);
    }
}

static void pass_on_folders(Session *session, const char *list) {
    Strings folders = str_fields(list, ",");
    EACH (folder, folders)
        SESSION_ARGS(session, "--include-directories",
                     gemini_with_home(session->launch->options.settings, str_trim(*folder)));
}

// The policies that these name are among the settings' files, and are handed over from there.
static void pass_on_alias(Session *session) {
    Strings options = session->alias.options;
    bool leaves_plan = gemini_starts_in_plan(session->launch->options.settings);
    if (leaves_plan)
        SESSION_ARGS(session, "--approval-mode", "default");
    for (size_t i = 0; i < options.count; i++)
        if (str_is_one_of(options.items[i], "--policy --admin-policy") ||
            (str_eq(options.items[i], "--approval-mode") && leaves_plan) ||
            (str_eq(options.items[i], "--allowed-tools") && !session->launch->routes))
            i++;
        else if (str_eq(options.items[i], "--include-directories"))
            pass_on_folders(session, options.items[++i]);
        else
            SESSION_ARGS(session, options.items[i]);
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
    const char *place;
    GeminiStart *start = session->state = NEW(GeminiStart);
    start->reads_project = gemini_trusts_project(settings) && project_is_harmless(launch);
    start->loses_mode = !start->reads_project && !str_eq(gemini_mode(settings, &place), "default");
    gemini_copy_sandbox_keys(settings, !start->reads_project, given);
    pass_on_alias(session);
    session_set(session, "GEMINI_CLI_SYSTEM_SETTINGS_PATH", session_path(session, "none"));
    session_set(session, "GEMINI_SANDBOX", "false");
    if (start->reads_project)
        session_set(session, "GEMINI_CLI_TRUSTED_FOLDERS_PATH", gemini_trust_file(settings));
    else
        keep_from_project(session, given);
    // It takes some of the file's variables even from a project that it doesn't trust.
    start->dotenv = gemini_dotenv_stand_in(session, start->reads_project);
    bool is_on = json_is_true(key_path_get(settings->merged, switch_key));
    if (is_on)
        session_uses_bwrap(session);
    return (!is_on || !start->loses_mode || has_same_sandbox(settings, error)) &&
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
    const GeminiStart *start = session->state;
    SettingsAccount *account = &launched->settings;
    EACH (file, settings->files) {
        Detail reason =
            file->passed_over.code ? file->passed_over : gemini_policy_rejection(session, file);
        if (reason.code) {
            layer_of(settings, file, account)->in_force = IN_FORCE_NO;
            layer_of(settings, file, account)->reason = reason;
        } else if (file->scope == SCOPE_PROJECT && !start->reads_project)
            LIST_ADD(account->notes, DETAIL("gemini_project_copied", "file", file->name));
    }
    Node deciding = key_path_find(settings, switch_key);
    if (deciding.value && is_borne_out(settings, deciding, launched->claim) &&
        (deciding.file->scope == SCOPE_USER ||
         (deciding.file->scope == SCOPE_PROJECT && start->reads_project)))
        layer_of(settings, deciding.file, account)->in_force = IN_FORCE_YES;
    note_switched_off(settings, "hooks mcpServers mcp.serverCommand tools.discoveryCommand",
                      account);
    if (gemini_starts_in_plan(settings))
        LIST_ADD(account->notes, DETAIL("gemini_left_plan"));
    if (start->dotenv && str_eq(launched->claim, "on"))
        LIST_ADD(account->notes, DETAIL("gemini_loads_dotenv", "file", start->dotenv));
    if (str_eq(launched->claim, "off"))
        explain_why_off(settings, deciding, account);
}
