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
    return file->scope == SCOPE_USER ? "~/.claude" : ".";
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

void claude_find_layers(Layers *layers) {
    const char *folder = layers_folder(layers, "CLAUDE_CONFIG_DIR", ".claude");
    layers_add(layers, SCOPE_USER, path_join(folder, "settings.json"));
}

void claude_find_rules(Reader *reader) {
    keys_check(reader);
    Node enabled = node_find(reader->settings, STRINGS("sandbox", "enabled"));
    if (!json_is_true(enabled.value))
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

static json_t *portable_sandbox(const json_t *original, const char *base) {
    json_t *sandbox = json_deep_copy(original), *value, *item;
    const char *key;
    size_t index;
    json_object_foreach (json_object_get(sandbox, "filesystem"), key, value)
        if (keys_carry("filesystem", key) == CARRY_RULES)
            json_array_foreach (value, index, item)
                json_array_set(value, index, spelled_out(item, base));
    value = json_object_get(json_object_get(sandbox, "credentials"), "files");
    json_array_foreach (value, index, item)
        json_put(item, "path", spelled_out(json_object_get(item, "path"), base));
    return sandbox;
}

// A rule for any other tool is left out: one on Bash could keep the worker from starting.
static json_t *portable_permissions(Strings rules, const char *base) {
    Strings kept = {0};
    EACH (rule, rules) {
        Permission permission = parse_permission(*rule);
        if (!permission.is_closed || !strings_contain(sandbox_tools(), permission.tool))
            continue;
        const char *relative = from_source(permission.argument);
        LIST_ADD(kept, relative ? str_format("%s(%s%s)", permission.tool, base[0] == '~' ? "" : "/",
                                             path_join(base, relative))
                                : *rule);
    }
    return json_texts(kept);
}

json_t *settings_to_claude(const Settings *settings, const char *workdir, Error *error) {
    if (!settings_need_dialect(settings, settings->dialect == DIALECT_CLAUDE, "Claude Code", error))
        return NULL;
    json_t *merged = json_object();
    EACH (file, settings->files) {
        const char *base = file->scope == SCOPE_USER ? claude_base(file) : workdir;
        const json_t *given = json_object_get(file->tree, "permissions");
        json_t *copy = json_object(), *permissions = json_object();
        json_put(permissions, "allow", portable_permissions(json_get_texts(given, "allow"), base));
        json_put(permissions, "deny", portable_permissions(json_get_texts(given, "deny"), base));
        json_put(permissions, "additionalDirectories",
                 json_object_get(given, "additionalDirectories"));
        json_put(copy, "sandbox", portable_sandbox(json_object_get(file->tree, "sandbox"), base));
        json_put(copy, "permissions", permissions);
        settings_merge(merged, copy, true);
    }
    return merged;
}
