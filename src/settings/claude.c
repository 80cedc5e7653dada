// Claude Code: the `permissions` rules that reach its sandbox, and what its paths start from.
#include "base/path.h"
#include "base/suggest.h"
#include "settings/dialects.h"
#include "settings/settings.h"

typedef struct {
    const char *tool, *argument; // of Tool(argument); NULL for any other text
    bool is_closed;
} Permission;

static Permission parse_permission(const char *text) {
    const char *open = text ? strchr(text, '(') : NULL;
    if (!open)
        return (Permission){0};
    bool is_closed = str_ends(open, ")");
    return (Permission){str_copy_n(text, (size_t)(open - text)),
                        str_copy_n(open + 1, strlen(open + 1) - is_closed), is_closed};
}

static Strings sandbox_tools(void) { return STRINGS("Read", "Edit", "WebFetch"); }

const char *claude_base(const SettingsFile *file) {
    return str_or(file->base, file->scope == SCOPE_USER ? "~/.claude" : ".");
}

// In a permission, one slash starts from the settings' own folder, and two from the root.
static const char *from_source(const char *path) {
    return path[0] == '/' && path[1] != '/' ? path + 1 : NULL;
}

static bool seems_absolute(const Settings *settings, const char *path) {
    Strings roots = STRINGS("/etc", "/home", "/root", "/Users", settings->real_home);
    EACH (root, roots)
        if (strlen(*root) > 1 && !str_empty(path_within(path, *root)))
            return true;
    return false;
}

static void read_path_permission(Reader *reader, Node item, Rule rule) {
    const char *path = rule.pattern, *base = ".";
    if (path[0] == '!') { // an exception to other rules, as in .gitignore
        rule.untestable = "rule_unknown_form";
    } else if (seems_absolute(reader->settings, path)) {
        rule.is_ignored = true;
        reader_warn(reader, item, MSG("settings.one_slash", "path", path));
    } else if (from_source(path)) {
        rule.pattern = from_source(path);
        base = claude_base(item.file);
    }
    reader_add_path(reader, item, rule, base);
    if (rule.allows || strchr(path, '/') || strchr("!$%", path[0]) ||
        strings_contain(STRINGS("~", ".", "..", "**"), path))
        return;
    // The manual has a bare name match at any depth, but the sandbox takes it as ./NAME.
    rule.pattern = path_join("**", path);
    rule.is_ignored = true;
    reader_warn(reader, item,
                MSG(rule.access == ACCESS_READ ? "settings.bare_read" : "settings.bare_write",
                    "name", path));
    reader_add_path(reader, item, rule, base);
}

// The tool whose rule this is, or was meant to be. NULL if the sandbox has nothing to do with it.
static const char *meant_tool(Reader *reader, Node *item, Permission permission, bool allows) {
    bool is_write = strings_contain(STRINGS("Write", "MultiEdit", "NotebookEdit"), permission.tool);
    bool is_search = strings_contain(STRINGS("Grep", "Glob", "LS"), permission.tool);
    const char *tool = is_write    ? "Edit"
                       : is_search ? "Read"
                                   : suggest_nearest(permission.tool, sandbox_tools());
    // Allowing Write() or Read() only spares a prompt.
    if (!tool || (allows && (is_write || str_eq(tool, "Read"))))
        return NULL;
    if (!str_eq(tool, permission.tool) || !permission.is_closed) {
        item->is_ignored = true;
        reader_warn(reader, *item,
                    MSG("settings.unused_permission", "tool", permission.tool, "meant", tool));
    }
    return tool;
}

void claude_read_permission(Reader *reader, Node item, const char *list) {
    Permission permission = parse_permission(json_string_value(item.value));
    bool allows = str_eq(list, "allow");
    if (!permission.argument || !*permission.argument)
        return;
    const char *tool = meant_tool(reader, &item, permission, allows);
    if (str_eq(tool, "WebFetch")) {
        const char *domain = str_after(permission.argument, "domain:");
        if (domain)
            reader_add_domain(reader, item, (Rule){.allows = allows, .pattern = domain});
        else
            reader_warn(reader, item, MSG("settings.fetch_needs_domain"));
    } else if (tool) {
        read_path_permission(reader, item,
                             (Rule){.access = str_eq(tool, "Read") ? ACCESS_READ : ACCESS_WRITE,
                                    .allows = allows,
                                    .pattern = permission.argument});
    }
}

void claude_find_rules(Reader *reader) {
    keys_check(reader);
    claude_find_routes(reader);
    Node enabled = node_find(reader->settings, STRINGS("sandbox", "enabled"));
    if (!json_is_true(enabled.value) && !reader->settings->is_found)
        reader_warn(reader,
                    enabled.value ? enabled : node_find(reader->settings, STRINGS("sandbox")),
                    MSG("settings.not_enabled"));
}

// Handing the settings back to Claude Code

static json_t *spelled_out(const json_t *path, const char *base) {
    const char *text = json_string_value(path);
    if (str_empty(text) || text[0] == '~' || path_is_absolute(text))
        return (json_t *)path;
    return json_text(path_anchored(text, base));
}

static void spell_out_sandbox(json_t *sandbox, const char *base) {
    json_t *value, *item;
    const char *key;
    size_t index;
    json_object_foreach (json_object_get(sandbox, "filesystem"), key, value)
        if (keys_carry("filesystem", key) == CARRY_RULES)
            json_array_foreach (value, index, item)
                json_array_set(value, index, spelled_out(item, base));
    value = json_object_get(json_object_get(sandbox, "credentials"), "files");
    json_array_foreach (value, index, item)
        json_put(item, "path", spelled_out(json_object_get(item, "path"), base));
}

static void spell_out_permissions(json_t *rules, const char *base) {
    json_t *item;
    size_t index;
    json_array_foreach (rules, index, item) {
        Permission permission = parse_permission(json_string_value(item));
        const char *relative = permission.is_closed && str_is_one_of(permission.tool, "Read Edit")
                                   ? from_source(permission.argument)
                                   : NULL;
        if (relative)
            json_string_set(item, str_format("%s(%s%s)", permission.tool, base[0] == '~' ? "" : "/",
                                             path_join(base, relative)));
    }
}

json_t *claude_portable(const SettingsFile *file, const char *workdir) {
    static const char *const lists[] = {"allow", "ask", "deny"};
    const char *base = file->scope == SCOPE_USER ? claude_base(file) : workdir;
    json_t *copy = json_deep_copy(file->tree);
    spell_out_sandbox(json_object_get(copy, "sandbox"), base);
    EACH_ROW (list, lists)
        spell_out_permissions(json_object_get(json_object_get(copy, "permissions"), *list), base);
    return copy;
}

// A rule for any other tool is left out: one on Bash could keep the worker from starting.
static json_t *sandbox_permissions(Strings rules) {
    Strings kept = {0};
    EACH (rule, rules)
        if (parse_permission(*rule).is_closed &&
            strings_contain(sandbox_tools(), parse_permission(*rule).tool))
            LIST_ADD(kept, *rule);
    return json_texts(kept);
}

static void remove_nulls(json_t *object) {
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value) {
        remove_nulls(value);
        if (json_is_null(value))
            json_object_del(object, key);
    }
}

static json_t *sandbox_part(const SettingsFile *file, const char *workdir) {
    static const char *const as_they_are[] = {"additionalDirectories",
                                              "blockReadsOutsideWorkingDirectories"};
    json_t *whole = claude_portable(file, workdir), *part = json_object();
    json_t *given = json_object_get(whole, "permissions"), *permissions = json_object();
    json_put(permissions, "allow", sandbox_permissions(json_get_texts(given, "allow")));
    json_put(permissions, "deny", sandbox_permissions(json_get_texts(given, "deny")));
    EACH_ROW (key, as_they_are)
        json_put(permissions, *key, json_object_get(given, *key));
    json_put(part, "sandbox", json_object_get(whole, "sandbox"));
    json_put(part, "permissions", permissions);
    const char *scrub = json_get_text(json_object_get(whole, "env"), CLAUDE_SCRUB_VARIABLE);
    if (scrub && !claude_is_in_project(file)) // where it has no effect
        json_put(part, "env", json_pack("{ss}", CLAUDE_SCRUB_VARIABLE, scrub));
    if (claude_is_in_project(file))
        claude_remove_users_keys(json_object_get(part, "sandbox"));
    if (file->scope == SCOPE_MANAGED)
        remove_nulls(part);
    return part;
}

json_t *settings_to_claude(const Settings *settings, const char *workdir, Error *error) {
    if (!settings_need_dialect(settings, settings->dialect == DIALECT_CLAUDE, "Claude Code", error))
        return NULL;
    json_t *merged = json_object();
    EACH (file, settings->files)
        settings_merge(merged, sandbox_part(file, workdir), true);
    return merged;
}
