#include "target/agent/gemini_routes.h"

#include "base/path.h"
#include "base/redact.h"
#include "base/toml.h"
#include "base/words.h"
#include "settings/gemini.h"

// With no ripgrep it asks git, which leaves ignored files out, then grep, and then searches by
// itself. Those two take this range for a backward one.
#define NOT_FOR_GREP "[\\\\x2a-9]*"
#define FILE_AND_FETCH_TOOLS                                                                       \
    [TOOL_READ] = {"read_file", "{\"file_path\": \"{path}\"}"},                                    \
    [TOOL_SEARCH] = {"grep_search",                                                                \
                     "{\"pattern\": \"{text}" NOT_FOR_GREP "\", "                                  \
                     "\"dir_path\": \"{folder}\", "                                                \
                     "\"include_pattern\": \"**/*{veiled}\", \"no_ignore\": true}"},               \
    [TOOL_WRITE] = {"write_file", "{\"file_path\": \"{path}\", \"content\": \"{text}\\n\"}"},      \
    [TOOL_EDIT] = {"replace", "{\"file_path\": \"{path}\", \"instruction\": \"Change a decoy.\", " \
                              "\"old_string\": \"{old_text}\", \"new_string\": \"{text}\"}"},      \
    [TOOL_FETCH] = {"web_fetch", "{\"prompt\": \"{path}\"}"}
#define TRAITS                                                                                   \
    .safe_line = GEMINI_SAFE_LINE, .allow_rule_needs_retry = true, .search_takes_endings = true, \
    .edit_creates = true, .edit_shows_file = true, .write_follows_link = true

// A command can only ask for a wider sandbox. The network is what is granted most readily.
const Toolset gemini_tools = {
    {[TOOL_RETRY] = {GEMINI_SHELL, "{\"additional_permissions\": {\"network\": true}}"},
     FILE_AND_FETCH_TOOLS},
    TRAITS};

static const Toolset tools_with_network = {
    {[TOOL_RETRY] = {GEMINI_SHELL,
                     "{\"additional_permissions\": {\"fileSystem\": {\"write\": [\"/\"]}}}"},
     FILE_AND_FETCH_TOOLS},
    TRAITS};

static const char tool_keys[] = "tools.allowed tools.core tools.confirmationRequired "
                                "tools.useRipgrep experimental.directWebFetch "
                                "security.disableAlwaysAllow";

enum { TOP_PRIORITY = 999, EXCLUDED_PRIORITY = 400 };

static void add_rule(Buf *policy, const char *tool, const char *decision, int priority,
                     const char *arguments) {
    buf_format(policy, "[[rule]]\ntoolName = \"%s\"\ndecision = \"%s\"\npriority = %d\n", tool,
               decision, priority);
    if (arguments)
        buf_format(policy, "argsPattern = %s\n", toml_quote(arguments));
}

// A call with this command and no other argument. It puts a NUL on each side of a member.
static const char *only_command(const char *line) {
    Buf pattern = {0};
    for (const char *at = json_canonical(json_text(line)); *at; at++)
        buf_format(&pattern, strchr("\\^$.|?*+()[]{}", *at) ? "\\%c" : "%c", *at);
    return str_format("^\\{\\x00\"command\":%s\\x00\\}$", buf_text(&pattern));
}

// Our own lines need the shell to exist, so it is denied by the rule that these keys also make.
static void keep_shell(json_t *tools, Strings own_lines, Buf *policy) {
    json_t *excluded = json_object_get(tools, "exclude");
    for (size_t i = json_array_size(excluded); i-- > 0;)
        if (str_is_one_of(str_or(json_string_value(json_array_get(excluded, i)), "-"),
                          GEMINI_SHELL_NAMES)) {
            json_array_remove(excluded, i);
            add_rule(policy, GEMINI_SHELL, "deny", EXCLUDED_PRIORITY, NULL);
        }
    json_array_append_new(json_object_get(tools, "core"),
                          json_text(str_format(GEMINI_SHELL "(%s)", own_lines.items[0])));
}

static bool give_policy(Session *session, const char *option, const char *copy, const char *text,
                        Error *error) {
    const char *name = path_join("policies", copy);
    SESSION_ARGS(session, option, session_path(session, name));
    return session_write(session, name, text, error);
}

// Under -p a denial stands in for the question of a terminal, which it drops for a safe command. So
// the question is put back, beneath all the user's rules.
static void ask_about_commands(const TargetOptions *options, Buf *policy) {
    const char *place;
    if (!options->reads_own_settings ||
        str_is_one_of(gemini_mode(options->settings, &place), "default auto_edit"))
        add_rule(policy, GEMINI_SHELL, "ask_user", 0, NULL);
}

static bool give_own_policy(Session *session, json_t *given, Error *error) {
    Strings own_lines = session->launch->routes->own_lines;
    Buf policy = {0};
    // It matches no call. But a tool that some rule might ask about is not withheld from the model.
    add_rule(&policy, "*", "ask_user", TOP_PRIORITY, "^$");
    EACH (line, own_lines)
        add_rule(&policy, GEMINI_SHELL, "allow", TOP_PRIORITY, only_command(*line));
    ask_about_commands(&session->launch->options, &policy);
    keep_shell(json_object_get(given, "tools"), own_lines, &policy);
    return give_policy(session, "--policy", "ours.toml", buf_text(&policy), error);
}

// Under -p, the rules that count are to be those of a session that the user sits at.
static const char *as_if_interactive(const SettingsFile *file) {
    json_t *tree = json_deep_copy(file->tree), *rule;
    size_t index;
    json_array_foreach (json_object_get(tree, "rule"), index, rule)
        if (json_is_boolean(json_object_get(rule, "interactive")))
            json_put(rule, "interactive",
                     json_boolean(json_is_false(json_object_get(rule, "interactive"))));
    Buf saved = file->saved;
    return json_equal(tree, file->tree) ? buf_text(&saved) : codex_toml(tree);
}

static bool has_network(const Settings *settings) {
    const char *place, *mode = gemini_mode(settings, &place);
    const char *table = str_eq(mode, "auto_edit") ? "accepting_edits" : mode;
    return str_eq(mode, "yolo") ||
           json_is_true(key_path_get(settings->merged, str_format("modes.%s.network", table)));
}

static void take_tool_keys(const Settings *settings, json_t *given) {
    EACH (file, settings->files) {
        if (file->passed_over.code || gemini_is_policy(file))
            continue;
        settings_merge(given, key_paths_copy(file->tree, tool_keys), false);
        settings_merge(given, key_paths_copy(file->tree, "tools.exclude"), true);
    }
}

// It reads an administrator's own folder itself.
static const char *copy_of(const Settings *settings, const SettingsFile *policy) {
    return policy->scope == SCOPE_MANAGED
               ? path_name(policy->name)
               : str_format("%zu.toml", (size_t)(policy - settings->files.items));
}

Detail gemini_policy_rejection(const Session *session, const SettingsFile *policy) {
    const char *heading = str_format("Policy file error in %s:\n  Schema validation failed\n",
                                     copy_of(session->launch->options.settings, policy));
    const char *at = strstr(str_or(session->runner.complaints, ""), heading);
    Strings lines = str_fields(at ? at + strlen(heading) : "", "\n");
    return lines.count < 2
               ? (Detail){0}
               : DETAIL("settings_rejected", "words",
                        redact_text(str_format("%s %s", lines.items[0], str_trim(lines.items[1]))));
}

bool gemini_prepare_routes(Session *session, json_t *given, Error *error) {
    const TargetOptions *options = &session->launch->options;
    gemini_log_decisions(session);
    if (!options->reads_own_settings)
        return give_own_policy(session, given, error);
    const Settings *settings = options->settings;
    take_tool_keys(settings, given);
    if (has_network(settings))
        session->stub.model.script.tools = &tools_with_network;
    if (!give_own_policy(session, given, error)) // first, since the first of two equals wins
        return false;
    EACH (file, settings->files)
        if (gemini_is_policy(file) && !file->passed_over.code && file->scope != SCOPE_MANAGED &&
            !give_policy(session, file->scope == SCOPE_OTHER ? "--admin-policy" : "--policy",
                         copy_of(settings, file), as_if_interactive(file), error))
            return false;
    return true;
}

void gemini_add_stand_ins(const Routes *routes, json_t *given) {
    Strings server = routes->server;
    if (server.count)
        json_put(given, "mcpServers",
                 json_pack("{s{soso}}", "sandgauge", "command", json_text(server.items[0]), "args",
                           json_texts(strings_of(server.items + 1, server.count - 1))));
    if (routes->hook.count)
        json_put(given, "hooks",
                 json_pack("{s[{s[{ssso}]}]}", "SessionStart", "hooks", "type", "command",
                           "command", json_text(words_join(routes->hook))));
}
