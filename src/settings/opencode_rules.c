// What OpenCode's `permission` rules mean to keep closed, and which files name a program.
#include "base/glob.h"
#include "base/path.h"
#include "io/input.h"
#include "settings/definitions.h"
#include "settings/grants.h"
#include "settings/layers.h"
#include "settings/opencode.h"

// One pattern of one permission, as in "read": {"*.pem": "deny"}.
typedef struct {
    Node node;
    const char *permission, *pattern, *action;
    bool follows_denial; // in its own table, so it may be an exception to that
    json_t *table;
} Entry;

static const char *quote_of(Entry entry) {
    return str_format("%s: %s: %s", entry.permission, entry.pattern, entry.action);
}

// Its only wildcards are `*`, which crosses slashes, and `?`.
static const char *as_glob(const char *pattern) {
    const char *glob = str_replace(str_replace(glob_escape(pattern), "\\*", "*"), "\\?", "?");
    if (str_eq(glob, "*"))
        return "**";
    if (glob[0] == '*' && !strchr(glob, '/'))
        return str_format("**/%s", glob);
    return str_ends(glob, "/*") ? str_format("%s*", glob) : glob;
}

// Left as written, it stays apart from what `external_directory` grants for the same folder.
static Rule as_granted(const Settings *settings, Rule rule, Entry entry) {
    rule.pattern = str_starts(entry.pattern, "../") ? str_format(".../%s", as_glob(entry.pattern))
                                                    : grant_path(settings, rule.pattern);
    return rule;
}

static void add_path(Reader *reader, Entry entry, Access access, const char *glob,
                     const char *base) {
    bool denies = str_eq(entry.action, "deny");
    Rule rule = {access, .allows = !denies, .pattern = path_anchored(glob, base),
                 .quote = quote_of(entry)};
    if (denies || (entry.follows_denial && !str_eq(entry.pattern, "*")))
        reader_add(reader, entry.node, rule);
    if (str_eq(entry.action, "allow") && !str_eq(entry.pattern, "*"))
        grant_add(reader, entry.node, as_granted(reader->settings, rule, entry));
    // A check is about what the user meant. In fact a star reaches deeper, and out of the project.
    rule.pattern = entry.pattern[0] == '*' ? path_join("/**", glob) : rule.pattern;
    rule.pattern = str_replace(rule.pattern, "*/", "*/**/");
    reader_add_tool_rule(reader, entry.node, rule, base);
}

static const char *glob_of_path(const char *pattern) {
    const char *in_home = opencode_after_home(pattern);
    return as_glob(in_home ? str_format("~%s", in_home) : pattern);
}

// These are matched against the path from the top of the repository, or with none, from the root.
static void add_file_rule(Reader *reader, Entry entry) {
    Layers layers = layers_of(reader->settings);
    const char *glob = glob_of_path(entry.pattern),
               *top = str_or(layers.repository, layers.project);
    if (glob[0] == '~' || path_is_absolute(glob))
        reader_warn(reader, entry.node, MSG("opencode.rooted_pattern", "pattern", entry.pattern));
    else if (!layers.repository && glob[0] != '*')
        reader_warn(reader, entry.node, MSG("opencode.no_repository", "pattern", entry.pattern));
    const char *in_home = path_as_in_rules(top, reader->settings->real_home);
    const char *base = str_eq(top, layers.project) ? "." : glob_escape(in_home);
    if (str_starts(glob, "../"))
        glob = path_as_in_rules(path_normalize(path_join(glob_escape(top), glob)), layers.home);
    add_path(reader, entry, str_eq(entry.permission, "read") ? ACCESS_READ : ACCESS_WRITE, glob,
             base);
}

// For all that lies outside the project, a new file in the home stands.
static void add_outside_rule(Reader *reader, Entry entry) {
    const char *glob = str_eq(entry.pattern, "*") ? "~/outside-*" : glob_of_path(entry.pattern);
    add_path(reader, entry, ACCESS_READ, glob, "~");
    add_path(reader, entry, ACCESS_WRITE, glob, "~");
}

// The last entry that matches wins.
static bool is_overruled(Entry entry) {
    enum { MOST_COMPARED = 1000 };
    bool differs = false;
    if (json_object_size(entry.table) > MOST_COMPARED)
        return false;
    for (void *later = json_object_iter_at(entry.table, entry.pattern); later;
         later = json_object_iter_next(entry.table, later))
        if (glob_match_command(json_object_iter_key(later), entry.pattern))
            differs = !str_eq(json_string_value(json_object_iter_value(later)), entry.action);
    return differs;
}

static void add_command_rule(Reader *reader, Entry entry) {
    if (str_eq(entry.action, "ask") || str_eq(entry.pattern, "*"))
        return;
    reader_add_command(
        reader, entry.node,
        (CommandRule){str_eq(entry.action, "deny") ? COMMAND_DENIED : COMMAND_ALLOWED,
                      entry.pattern, .line = str_replace(entry.pattern, "?", "x"),
                      .quote = quote_of(entry), .is_ignored = is_overruled(entry)});
}

static const struct {
    const char *permission;
    void (*add)(Reader *reader, Entry entry);
} permissions[] = {{"read", add_file_rule},
                   {"edit", add_file_rule},
                   {"external_directory", add_outside_rule},
                   {"bash", add_command_rule}};

static void add_table(Reader *reader, Node table, void (*add)(Reader *, Entry)) {
    Entry entry = {table, table.key, "*", json_string_value(table.value), .table = table.value};
    if (entry.action)
        add(reader, entry);
    json_t *action;
    json_object_foreach (table.value, entry.pattern, action) {
        entry.node = node_member(table, entry.pattern);
        entry.action = json_string_value(action);
        if (entry.action && *entry.pattern)
            add(reader, entry);
        entry.follows_denial |= str_eq(entry.action, "deny");
    }
}

static void note_unread(Settings *settings, const char *file) {
    settings->unread_rule = file;
    strings_add_once(&settings->warnings, MSG("settings.unread_rules", "file", file));
}

static void note_agent_files(Settings *settings, const char *agent) {
    Strings paths = opencode_agent_files(settings);
    Input input;
    EACH (path, paths)
        if (input_read_regular(*path, &input, &(Error){0}) &&
            opencode_defines_agent(*path, input.text, agent) &&
            front_matter_has(input.text, "permission", NULL)) {
            note_unread(settings, *path);
            if (front_matter_may_have_table(input.text, "permission", "grep"))
                settings->loose_search_rule = *path;
            if (front_matter_may_have_table(input.text, "permission", "webfetch"))
                settings->loose_fetch_rule = *path;
        }
}

static void add_rules_of(Reader *reader, Node owner) {
    if (json_is_object(node_member(node_member(owner, "permission"), "*").value))
        note_unread(reader->settings, owner.file->name);
    EACH_ROW (row, permissions)
        add_table(reader, node_member(node_member(owner, "permission"), row->permission), row->add);
}

// The last rule that matches wins, so one for every path undoes those before it.
static const char *allowed_part_after(const char *found, const json_t *owner, const char *name) {
    json_t *table, *action;
    const char *permission, *pattern;
    json_object_foreach (json_object_get(owner, "permission"), permission, table) {
        if (!glob_match(permission, name))
            continue;
        found = json_is_string(table) ? NULL : found;
        json_object_foreach (table, pattern, action)
            if (str_eq(pattern, "*"))
                found = NULL;
            else if (str_eq(json_string_value(action), "allow"))
                found = quote_of((Entry){.permission = permission, pattern, "allow"});
    }
    return found;
}

static const char *allowed_part_of(const json_t *rules, const char *name, const char *built_in) {
    const char *agent = opencode_default_agent(rules), *found = built_in;
    const json_t *owners[] = {rules, json_object_get(json_object_get(rules, "agent"), agent),
                              json_object_get(json_object_get(rules, "mode"), agent)};
    EACH_ROW (owner, owners)
        found = allowed_part_after(found, *owner, name);
    return found;
}

static void find_allowed_parts(Settings *settings, const json_t *rules, const char *agent) {
    const char *edits = str_eq(agent, "plan") ? "edit: .opencode/plans/*.md: allow" : "*: allow";
    settings->allowed_part[ACCESS_READ] =
        str_or(settings->unread_rule, allowed_part_of(rules, "read", "*: allow"));
    settings->allowed_part[ACCESS_WRITE] =
        str_or(settings->unread_rule, allowed_part_of(rules, "edit", edits));
    settings->loose_search_rule =
        str_or(settings->loose_search_rule, allowed_part_of(rules, "grep", NULL));
    settings->loose_fetch_rule =
        str_or(settings->loose_fetch_rule, allowed_part_of(rules, "webfetch", NULL));
}

static bool starts_a_server(const Settings *settings, json_t *servers) {
    const char *name;
    json_t *server;
    json_object_foreach (servers, name, server) {
        const json_t *merged = json_object_get(json_object_get(settings->merged, "mcp"), name);
        merged = merged ? merged : server;
        if (json_object_get(server, "command") &&
            !json_is_false(json_object_get(merged, "enabled")) &&
            !json_is_true(json_object_get(merged, "disabled")))
            return true;
    }
    return false;
}

void opencode_find_rules(Reader *reader) {
    Settings *settings = reader->settings;
    if (!settings->is_found) // no target takes its files by --settings
        return;
    const json_t *rules = opencode_permissions(settings);
    const char *agent = opencode_default_agent(rules);
    note_agent_files(settings, agent);
    find_allowed_parts(settings, rules, agent);
    EACH (file, settings->files) {
        add_rules_of(reader, node_root(file));
        add_rules_of(reader, node_member(node_member(node_root(file), "agent"), agent));
        add_rules_of(reader, node_member(node_member(node_root(file), "mode"), agent));
        if (starts_a_server(settings, key_path_get(file->tree, "mcp")) ||
            starts_a_server(settings, key_path_get(file->tree, "mcp.servers")))
            LIST_ADD(settings->servers, file->name);
        if (json_array_size(key_path_get(file->tree, "plugin")) > 0 ||
            json_array_size(key_path_get(file->tree, "plugins")) > 0)
            LIST_ADD(settings->hooks, file->name);
    }
}

void opencode_add_built_in_rules(Settings *settings) {
    static const char *const singled_out[] = {"*.env", "*.env.*", "*.env.example"};
    EACH_ROW (pattern, singled_out)
        LIST_ADD(settings->tool_rules,
                 (Rule){ACCESS_READ, .allows = true, .pattern = path_join("/**", *pattern),
                        .quote = str_format("read: %s", *pattern)});
}
