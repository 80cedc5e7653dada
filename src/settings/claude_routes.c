// Claude Code: the rules that bind its tools and commands, and what it starts outside its sandbox.
#include "base/path.h"
#include "io/input.h"
#include "os/os.h"
#include "settings/alias.h"
#include "settings/alias_node.h"
#include "settings/dialects.h"
#include "settings/grants.h"
#include "settings/layers.h"
#include "settings/settings.h"
#include "settings/started_programs.h"

// The argument of Tool(argument), or NULL.
static const char *argument_for(const char *tool, const json_t *rule) {
    const char *rest = str_after(json_string_value(rule), str_format("%s(", tool));
    return str_ends(rest, ")") ? str_copy_n(rest, strlen(rest) - 1) : NULL;
}

// "git push:*" is the older spelling of "git push *".
static void add_command(Reader *reader, Node item, CommandEffect effect, const char *pattern) {
    if (str_empty(pattern) || str_starts(pattern, "dangerouslyDisableSandbox:"))
        return;
    const char *line = str_ends(pattern, ":*")
                           ? str_format("%.*s *", (int)(strlen(pattern) - strlen(":*")), pattern)
                           : pattern;
    bool is_void =
        effect != COMMAND_EXCLUDED && !claude_heeds_permissions(reader->settings, item.file);
    reader_add_command(reader, item, (CommandRule){effect, pattern, line, .is_ignored = is_void});
}

static void add_path(Reader *reader, Node item, Rule rule) {
    const char *path = rule.pattern, *base = ".";
    if (!path || !*path)
        return;
    const char *name = path_normalize(path);
    if (path[0] == '/' && path[1] != '/') {
        rule.pattern = path + 1;
        base = claude_base(item.file);
    } else if (!strchr(name, '/') && !str_is_one_of(name, "~ . .. **")) {
        rule.pattern = path_join("**", name); // even with ./ before it, or a slash after
    }
    reader_add_tool_rule(reader, item, rule, base);
    rule.pattern = path_anchored(rule.pattern, base);
    if (!str_eq(item.key, "allow")) // a skill's
        rule.pattern = grant_path(reader->settings, rule.pattern);
    if (rule.allows && rule.access == ACCESS_WRITE)
        grant_add(reader, item, rule);
}

static Strings files_barring(const Settings *settings, const char *tool) {
    Strings names = {0};
    EACH (file, settings->files) {
        const json_t *lists = json_object_get(file->tree, "permissions");
        if (!node_root(file).is_ignored && claude_heeds_permissions(settings, file) &&
            (strings_contain(json_get_texts(lists, "ask"), tool) ||
             strings_contain(json_get_texts(lists, "deny"), tool)))
            LIST_ADD(names, file->name);
    }
    return names;
}

static void note_whole_shell(Settings *settings, Node item) {
    const char *rule = json_string_value(item.value);
    if (str_is_one_of(rule, "Bash Monitor Monitor(*)"))
        LIST_ADD(settings->whole_shells,
                 (CommandRule){COMMAND_ALLOWED, str_copy_n(rule, strcspn(rule, "(")),
                               .file = item.file->name,
                               .is_ignored = !claude_heeds_permissions(settings, item.file)});
}

void claude_read_permissions(Reader *reader, Node list) {
    bool denies = str_eq(list.key, "deny"), allows = str_starts(list.key, "allow");
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        Node item = node_item(list, i);
        // A denial in a file that isn't read is still what the user meant. An allowance does
        // nothing.
        if (denies || (allows && !item.is_ignored))
            add_command(reader, item, denies ? COMMAND_DENIED : COMMAND_ALLOWED,
                        argument_for("Bash", item.value));
        if (denies)
            continue;
        if (allows && !item.is_ignored)
            note_whole_shell(reader->settings, item);
        add_path(reader, item, (Rule){ACCESS_READ, allows, argument_for("Read", item.value)});
        add_path(reader, item, (Rule){ACCESS_WRITE, allows, argument_for("Edit", item.value)});
        const char *host = str_after(argument_for("WebFetch", item.value), "domain:");
        if (allows && !str_empty(host) && !strchr(host, '@'))
            grant_add(reader, item, (Rule){ACCESS_DOMAIN, true, str_lower(host)});
    }
}

static void read_file(Reader *reader, const SettingsFile *file) {
    static const char *const lists[] = {"allow", "ask", "deny"};
    Settings *settings = reader->settings;
    Node root = node_root(file);
    EACH_ROW (list, lists)
        claude_read_permissions(reader, node_member(node_member(root, "permissions"), *list));
    grant_add_folders(reader,
                      node_member(node_member(root, "permissions"), "additionalDirectories"));
    if (root.is_ignored)
        return;
    Node excluded = node_member(node_member(root, "sandbox"), "excludedCommands");
    for (size_t i = 0; i < json_array_size(excluded.value); i++)
        add_command(reader, node_item(excluded, i), COMMAND_EXCLUDED,
                    json_string_value(json_array_get(excluded.value, i)));
    if (holds_hook(json_object_get(file->tree, "hooks")) &&
        (file->scope == SCOPE_MANAGED ||
         !json_is_true(json_object_get(settings->merged, "disableAllHooks"))))
        LIST_ADD(settings->hooks, file->name);
}

// JavaScript takes more than we do, so a file that we can't parse may still name a server.
static json_t *read_servers(Settings *settings, const char *path) {
    Input input;
    json_t *tree = input_read_regular(path, &input, &(Error){0})
                       ? json_loads(input.text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL)
                       : NULL;
    if (!tree && os_exists(path))
        settings->unread_servers = path;
    return tree;
}

static void add_servers(Settings *settings, const char *path, const json_t *holder) {
    if (json_object_size(json_object_get(holder, "mcpServers")))
        strings_add_once(&settings->servers, path);
}

static void find_project_servers(Settings *settings, const char *folder) {
    const char *path = path_join(folder, ".mcp.json");
    add_servers(settings, path, read_servers(settings, path));
    if (settings->is_found && !str_eq(folder, path_parent(folder)))
        find_project_servers(settings, path_parent(folder));
}

// A plugin in a folder that this variable names is on, though no setting names it.
static void note_plugin_folders(Settings *settings) {
    static const char variable[] = "CLAUDE_CODE_PLUGIN_DIRS";
    const char *place = str_empty(os_env(variable)) ? NULL : variable;
    if (json_object_get(json_object_get(settings->record.tree, "env"), variable))
        place = settings->record.name;
    EACH (file, settings->files)
        if (json_object_get(json_object_get(file->tree, "env"), variable))
            place = file->name;
    if (place)
        settings->unread_servers = settings->unread_hooks = place;
}

static void read_alias(Reader *reader) {
    static const char known[] = "--add-dir=...";
    Settings *settings = reader->settings;
    grant_add_folders(reader, node_member(alias_node(settings, "claude", known), "--add-dir"));
    Alias last = alias_find("claude", known);
    for (const Alias *alias = &last; alias; alias = alias->earlier) {
        for (size_t i = 1; i < alias->options.count; i += 2) {
            const char *folder =
                path_as_typed(alias->options.items[i], settings->real_home, settings->project);
            os_real_path(folder, &folder);
            LIST_ADD(settings->folders_by_alias, folder);
        }
        if (strings_contain(alias->left_out, "--mcp-config"))
            settings->unread_servers = alias->place;
    }
}

void claude_find_servers(Reader *reader) {
    Settings *settings = reader->settings;
    const char *folder = str_or(os_env("CLAUDE_CONFIG_DIR"), settings->real_home);
    if (settings->project)
        find_project_servers(settings, settings->project);
    if (settings->is_found)
        read_alias(reader);
    claude_read_definitions(reader);
    if (!settings->is_found || !folder)
        return;
    settings->record = claude_read_record(folder);
    const char *own = settings->record.name;
    const char *managed = path_join(claude_managed_folder(), "managed-mcp.json");
    const json_t *record = settings->record.tree;
    add_servers(settings, own, record);
    Strings projects = layers_checkouts(settings->project);
    EACH (project, projects)
        add_servers(settings, own, json_object_get(json_object_get(record, "projects"), *project));
    add_servers(settings, managed, read_servers(settings, managed));
    note_plugin_folders(settings);
}

void claude_find_routes(Reader *reader) {
    EACH (file, reader->settings->files)
        read_file(reader, file);
    reader->settings->barring_monitor = files_barring(reader->settings, "Monitor");
    note_plugins(reader->settings, "enabledPlugins");
    if (json_is_true(json_object_get(reader->settings->merged, "disableAllHooks")))
        reader->settings->unread_hooks = NULL;
}
