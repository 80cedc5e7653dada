// Gemini CLI's policies: where they are, and what they say about commands and paths.
#include "base/glob.h"
#include "base/path.h"
#include "os/entries.h"
#include "os/os.h"
#include "settings/alias_node.h"
#include "settings/gemini.h"
#include "settings/grants.h"
#include "settings/layers.h"
#include "settings/shell_lines.h"

bool gemini_is_policy(const SettingsFile *file) { return str_ends(file->name, ".toml"); }

// An option takes the setting's place.
static Strings named_paths(const Layers *layers, const char *option, const char *key) {
    const Settings *settings = layers->settings;
    Node alias = alias_node(settings, "gemini", GEMINI_ALIAS_OPTIONS);
    Strings paths = json_get_texts(alias.value, option);
    if (!paths.count)
        EACH (file, settings->files)
            if (!file->passed_over.code)
                strings_extend(&paths, json_get_texts(file->tree, key));
    EACH (path, paths)
        *path = path_as_typed(gemini_with_home(settings, shell_with_variables(*path)), NULL,
                              layers->project);
    return paths;
}

static bool is_policy_in(const SettingsFile *file, const char *folder) {
    return gemini_is_policy(file) && str_eq(path_parent(file->name), folder);
}

static void add_policy_folder(Layers *layers, Scope scope, const char *folder) {
    const char *closed = NULL;
    layers_add_folder(layers, scope, folder, "*.toml");
    EACH (file, layers->settings->files) {
        OsFileInfo info;
        if (!is_policy_in(file, folder) || os_stat_link(file->name, &info) != 0)
            continue;
        if (info.kind == OS_LINK)
            file->passed_over = DETAIL("gemini_linked_policy");
        else if (info.kind == OS_FILE && os_access(file->name, false) == -EACCES)
            closed = file->name;
    }
    EACH (file, layers->settings->files)
        if (closed && is_policy_in(file, folder))
            file->passed_over = DETAIL("gemini_closed_policy", "file", closed);
}

static void add_policies(Layers *layers, Scope scope, Strings paths) {
    EACH (path, paths)
        if (str_ends(*path, ".toml") && !os_is_folder(*path))
            layers_add(layers, scope, *path);
        else
            add_policy_folder(layers, scope, path_normalize(*path));
}

// It parses a policy as it was saved, and goes on without one that it can't.
static void pass_over_unparsed(Settings *settings) {
    EACH (file, settings->files)
        if (gemini_is_policy(file) && !file->problem && file->saved.length != strlen(file->text))
            file->passed_over = DETAIL("gemini_policy_encoding");
}

void gemini_add_managed_policies(Layers *layers) {
    add_policy_folder(layers, SCOPE_MANAGED,
                      path_join(administrators_folder("gemini-cli", "GeminiCli"), "policies"));
}

void gemini_find_policies(Layers *layers) {
    Settings *settings = layers->settings;
    Strings users = named_paths(layers, "--policy", "policyPaths");
    Strings administrators = named_paths(layers, "--admin-policy", "adminPolicyPaths");
    const char *widening = path_join(layers->home, ".gemini/policies/sandbox.toml");
    add_policies(layers, SCOPE_USER,
                 users.count ? users
                             : STRINGS(path_join(gemini_user_folder(settings), "policies")));
    layers_add(layers, SCOPE_USER, widening);
    EACH (file, settings->files)
        if (str_eq(file->name, widening)) // which it opens by name, link or not
            file->passed_over = (Detail){0};
    add_policies(layers, SCOPE_OTHER, administrators);
    gemini_add_managed_policies(layers);
    pass_over_unparsed(settings);
}

// What a simple regular expression is meant to match, with `*` for any text; or NULL.
static const char *as_wildcards(const char *regex) {
    static const char
        *const pieces[][2] = {{".*", "*"},  {".+", "*"}, {"\\s+", " "}, {"\\s*", " "},
                              {"\\s", " "}, {"\\b", ""}, {"\\.", "."},  {"\\/", "/"},
                              {"\\-", "-"}, {"^", ""},   {"$", ""},     {"\\\"", "\""},
                              {"\\\\0", ""}}; // these two are in the rules that it saves itself
    Buf text = {0};
    while (*regex) {
        const char *rest = NULL;
        EACH_ROW (piece, pieces)
            if (!rest && (rest = str_after(regex, (*piece)[0])))
                buf_add(&text, (*piece)[1]);
        if (!rest && strchr("\\()[]{}|?*+", *regex))
            return NULL;
        if (!rest)
            buf_add_char(&text, *regex);
        regex = rest ? rest : regex + 1;
    }
    return buf_text(&text);
}

// A key's one text, or each of its list.
static Strings texts_at(Node object, const char *key) {
    const char *text = json_get_text(object.value, key);
    return text ? STRINGS(text) : json_get_texts(object.value, key);
}

static void add_command(Reader *reader, Node node, CommandEffect effect, const char *pattern,
                        const char *start) {
    const char *line = !start || str_ends(start, "*") ? start : str_format("%s *", str_trim(start));
    reader_add_command(reader, node, (CommandRule){effect, pattern, line});
}

static void add_commands(Reader *reader, Node rule, CommandEffect effect) {
    const char *regex = json_get_text(rule.value, "commandRegex");
    const char *arguments = json_get_text(rule.value, "argsPattern");
    Strings prefixes = texts_at(rule, "commandPrefix");
    EACH (prefix, prefixes)
        add_command(reader, node_member(rule, "commandPrefix"), effect, *prefix, *prefix);
    if (regex)
        add_command(reader, node_member(rule, "commandRegex"), effect, regex, as_wildcards(regex));
    const char *command = str_after(arguments, "\"command\":\"");
    if (arguments)
        add_command(reader, node_member(rule, "argsPattern"), effect, arguments,
                    command ? as_wildcards(command) : NULL);
    if (!prefixes.count && !regex && !arguments)
        add_command(reader, node_member(rule, "toolName"), effect, "*", "*");
}

static void add_unread(Reader *reader, Node node, Access access, const char *decision) {
    const char *regex = json_string_value(node.value);
    if (str_eq(decision, "allow"))
        reader->settings->unread_rule = str_format("argsPattern: %s", regex);
    if (str_eq(decision, "deny"))
        reader_add(reader, node, (Rule){access, false, regex, .untestable = "rule_unknown_form"});
}

// The expression is tried on all of a call's arguments, so it matches a path anywhere in it.
static void add_path(Reader *reader, Node node, Access access, const char *decision) {
    const char *regex = json_string_value(node.value);
    const char *whole = as_wildcards(regex);
    const char *path = str_or(str_after(whole, "\"file_path\":\""), whole);
    if (str_eq(decision, "allow")) {
        reader->settings->allowed_part[access] = str_format("argsPattern: %s", regex);
        grant_add(reader, node, (Rule){access, true, regex});
    }
    if (str_empty(path) || strpbrk(path, " :")) {
        add_unread(reader, node, access, decision);
        return;
    }
    path = str_replace(path, "\"", "");
    const char *in_home = path_as_in_rules(path, reader->settings->real_home);
    const char *names = path + strspn(path, "*/");
    Rule rule = {access, str_eq(decision, "allow"), .quote = str_format("argsPattern: %s", regex)};
    rule.pattern = str_format("/**/*%s*", path_normalize(names));
    reader_add_tool_rule(reader, node, rule, ".");
    rule.pattern = path_anchored(
        in_home[0] == '~' ? in_home
                          : str_format("**/%s", path[0] == '*' && path[1] != '/' ? path : names),
        ".");
    if (str_eq(decision, "deny") && *names)
        reader_add(reader, node, rule);
}

// In a session that the user sits at, with the main agent.
static bool applies(Node rule, const char *mode) {
    Strings modes = json_get_texts(rule.value, "modes");
    return !json_is_false(json_object_get(rule.value, "interactive")) &&
           !json_object_get(rule.value, "subagent") && !json_object_get(rule.value, "mcpName") &&
           (!modes.count || strings_contain(modes, str_eq(mode, "auto_edit") ? "autoEdit" : mode));
}

// The model can put what the pattern wants anywhere in a call's arguments.
static void note_loose_rule(Settings *settings, Strings tools, const char *pattern) {
    const json_t *excluded = key_path_get(settings->merged, "tools.exclude");
    const char *quote = str_format("argsPattern: %s", pattern);
    EACH (tool, tools) {
        if (str_is_one_of(*tool, "* web_fetch") && !json_has_text(excluded, "web_fetch"))
            settings->loose_fetch_rule = quote;
        if (str_is_one_of(*tool, "* grep_search search_file_content") &&
            !json_has_text(excluded, "grep_search"))
            settings->loose_search_rule = quote;
    }
}

static void read_rule(Reader *reader, Node rule) {
    static const struct {
        const char *tool;
        Access access;
    } file_tools[] = {
        {"read_file", ACCESS_READ}, {"write_file", ACCESS_WRITE}, {"replace", ACCESS_WRITE}};
    const char *decision = json_text_in(rule.value, "decision");
    Strings tools = texts_at(rule, "toolName");
    Node arguments = node_member(rule, "argsPattern");
    bool is_for_all = strings_contain(tools, "*");
    if ((strings_contain(tools, GEMINI_SHELL) || (is_for_all && !arguments.value)) &&
        str_is_one_of(decision, "allow deny"))
        add_commands(reader, rule, str_eq(decision, "deny") ? COMMAND_DENIED : COMMAND_ALLOWED);
    if (json_is_string(arguments.value) && str_eq(decision, "allow"))
        note_loose_rule(reader->settings, tools, json_string_value(arguments.value));
    EACH_ROW (row, file_tools)
        if (json_is_string(arguments.value) && (is_for_all || strings_contain(tools, row->tool)))
            add_path(reader, arguments, row->access, decision);
}

// Such as "run_shell_command(git status)".
static void read_tool_list(Reader *reader, Node list, CommandEffect effect) {
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        Node item = node_item(list, i);
        const char *entry = str_or(json_string_value(item.value), "");
        size_t length = strcspn(entry, "(");
        const char *prefix = str_ends(entry, ")") && entry[length]
                                 ? str_copy_n(entry + length + 1, strlen(entry) - length - 2)
                                 : "*";
        if (str_is_one_of(str_copy_n(entry, length), GEMINI_SHELL_NAMES))
            add_command(reader, item, effect, prefix, prefix);
    }
}

// What "always allow" has saved of the commands that asked for the network.
static void read_widened_commands(Reader *reader, Node commands) {
    const char *name;
    json_t *granted;
    json_object_foreach (commands.value, name, granted)
        if (json_is_true(json_object_get(granted, "allow_network")))
            add_command(reader, node_member(commands, name), COMMAND_EXCLUDED, name, name);
}

void gemini_read_policies(Reader *reader) {
    const Settings *settings = reader->settings;
    const char *place, *mode = settings->is_found ? gemini_mode(settings, &place) : "default";
    EACH (file, settings->files) {
        Node root = node_root(file), rules = node_member(root, "rule");
        if (file->passed_over.code && !gemini_is_policy(file))
            continue;
        for (size_t i = 0; i < json_array_size(rules.value); i++)
            if (applies(node_item(rules, i), mode))
                read_rule(reader, node_item(rules, i));
        read_widened_commands(reader, node_member(root, "commands"));
        grant_add_folders(reader, node_member(node_member(root, "context"), "includeDirectories"));
        read_tool_list(reader, node_member(node_member(root, "tools"), "exclude"), COMMAND_DENIED);
    }
    Node alias = alias_node(settings, "gemini", GEMINI_ALIAS_OPTIONS),
         allowed = node_member(alias, "--allowed-tools");
    grant_add_folders(reader, node_member(alias, "--include-directories"));
    read_tool_list(reader, allowed.value ? allowed : key_path_find(settings, "tools.allowed"),
                   COMMAND_ALLOWED);
    read_tool_list(reader, key_path_find(settings, "tools.core"), COMMAND_ALLOWED);
}
