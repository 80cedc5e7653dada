// Codex's config.toml: `sandbox_mode` or a permission profile, and the variables that it passes.
#include "base/glob.h"
#include "base/path.h"
#include "base/suggest.h"
#include "os/os.h"
#include "settings/codex_rules.h"
#include "settings/dialects.h"
#include "settings/settings.h"

enum { EXTENDS_LIMIT = 32 };

typedef struct {
    Reader *reader;
    Strings profiles; // the chosen one, then those that it extends
} Chain;

static Strings keys_of(json_t *table) {
    Strings keys = {0};
    const char *key;
    json_t *value;
    json_object_foreach (table, key, value)
        LIST_ADD(keys, key);
    return keys;
}

static bool is_one_of(Reader *reader, Node node, Strings choices) {
    const char *text = json_string_value(node.value);
    if (node.value && !strings_contain(choices, text))
        reader_refuse(reader, node,
                      MSG("settings.bad_choice", "key", node.key, "cure",
                          suggest_cure(str_or(text, ""), choices)));
    return strings_contain(choices, text);
}

// Permission profiles

// The entry of the nearest profile that has one; up to three keys, of which the last may be NULL.
static Node inherited(const Chain *chain, const char *section, const char *key, const char *sub) {
    Node node = {0};
    EACH (profile, chain->profiles)
        if (!node.value)
            node = node_find(chain->reader->settings,
                             STRINGS("permissions", *profile, section, key, sub));
    return node;
}

static Strings inherited_keys(const Chain *chain, const char *section, const char *key) {
    json_t *all = json_object();
    EACH (profile, chain->profiles) {
        Strings path = STRINGS("permissions", *profile, section, key);
        json_object_update(all, node_find(chain->reader->settings, path).value);
    }
    Strings keys = keys_of(all);
    if (keys.count <= SETTINGS_RULE_LIMIT)
        return keys;
    refuse_as_too_many(chain->reader, inherited(chain, section, key, NULL));
    return (Strings){0};
}

static const char *quote_of(Node entry) {
    return str_format("\"%s\" = %s", entry.key, json_compact(entry.value));
}

static void add_path_rule(const Chain *chain, Node entry, Rule rule) {
    rule.quote = quote_of(entry);
    if (rule.pattern[0] != ':') {
        reader_add_path(chain->reader, entry, rule, ".");
        return;
    }
    rule.untestable = "rule_special_path";
    reader_add(chain->reader, entry, rule);
}

static void read_path_entry(const Chain *chain, Node entry, const char *path) {
    if (!is_one_of(chain->reader, entry, STRINGS("read", "write", "deny", "none")))
        return;
    const char *access = json_string_value(entry.value);
    bool reads = str_eq(access, "read"), writes = str_eq(access, "write");
    Rule rule = {
        .access = writes ? ACCESS_WRITE : ACCESS_READ, .allows = reads || writes, .pattern = path};
    add_path_rule(chain, entry, rule);
    // A pattern only ever denies reading, and a profile may widen a root without naming it.
    if (!writes && !glob_has_wildcard(rule_path(&rule)) && path[0] != ':' && !str_eq(path, "/"))
        add_path_rule(chain, entry, (Rule){.access = ACCESS_WRITE, .pattern = path});
}

static Strings roots_of(const Chain *chain, const char *key) {
    if (!str_eq(key, ":workspace_roots") && !str_eq(key, ":project_roots"))
        return STRINGS(str_eq(key, ":root") ? "/" : key);
    Strings roots = STRINGS("."), more = inherited_keys(chain, "workspace_roots", NULL);
    EACH (root, more)
        if (json_is_true(inherited(chain, "workspace_roots", *root, NULL).value))
            LIST_ADD(roots, *root);
    return roots;
}

static void read_path_entries(const Chain *chain, const char *key) {
    Node entry = inherited(chain, "filesystem", key, NULL);
    Strings roots = roots_of(chain, key), subpaths = inherited_keys(chain, "filesystem", key);
    EACH (root, roots) {
        if (!json_is_object(entry.value))
            read_path_entry(chain, entry, *root);
        EACH (subpath, subpaths)
            if (!chain->reader->problem)
                read_path_entry(chain, inherited(chain, "filesystem", key, *subpath),
                                path_join(*root, str_eq(*subpath, ".") ? "" : *subpath));
    }
}

static void read_domain(Reader *reader, Node entry, bool takes_reserved_names) {
    if (is_one_of(reader, entry, STRINGS("allow", "deny")))
        reader_add_domain(
            reader, entry,
            (Rule){.allows = str_eq(json_string_value(entry.value), "allow"),
                   .pattern = entry.key,
                   .quote = quote_of(entry),
                   .untestable = takes_reserved_names ? NULL : "rule_needs_resolving"});
}

static void read_domains(const Chain *chain) {
    Strings domains = inherited_keys(chain, "network", "domains");
    const json_t *proxy =
        node_find(chain->reader->settings, STRINGS("features", "network_proxy")).value;
    if (domains.count > 0 && !json_is_true(proxy) &&
        !json_is_true(json_object_get(proxy, "enabled")))
        reader_warn(chain->reader, inherited(chain, "network", "domains", NULL),
                    MSG("settings.no_proxy_feature"));
    // Otherwise its proxy refuses every name that doesn't resolve, whatever the rules say.
    bool takes_reserved_names =
        json_is_true(inherited(chain, "network", "allow_local_binding", NULL).value);
    takes_reserved_names |= json_is_true(json_object_get(proxy, "allow_local_binding"));
    EACH (domain, domains)
        read_domain(chain->reader, inherited(chain, "network", "domains", *domain),
                    takes_reserved_names);
    domains = keys_of(json_object_get(proxy, "domains"));
    EACH (domain, domains)
        read_domain(chain->reader,
                    node_find(chain->reader->settings,
                              STRINGS("features", "network_proxy", "domains", *domain)),
                    takes_reserved_names);
}

static void follow_extends(Chain *chain, Node name) {
    Settings *settings = chain->reader->settings;
    Strings known = keys_of(json_object_get(settings->merged, "permissions"));
    STRINGS_ADD(&known, ":read-only", ":workspace", ":danger-full-access");
    // An administrator's file, which Codex reads by itself, may define more.
    if (json_is_string(name.value) &&
        os_exists(path_join(codex_managed_folder, "requirements.toml")))
        LIST_ADD(known, json_string_value(name.value));
    while (is_one_of(chain->reader, name, known)) {
        if (chain->profiles.count == EXTENDS_LIMIT) {
            reader_refuse(chain->reader, name,
                          MSG("settings.extends_loop", "limit", str_number(EXTENDS_LIMIT)));
            return;
        }
        LIST_ADD(chain->profiles, json_string_value(name.value));
        name = node_find(settings, STRINGS("permissions", *LIST_LAST(chain->profiles), "extends"));
    }
}

static void read_profile(Reader *reader, bool has_mode) {
    Node chosen = node_find(reader->settings, STRINGS("default_permissions"));
    Node profiles = node_find(reader->settings, STRINGS("permissions"));
    if (!chosen.value && profiles.value && profiles.file->scope != SCOPE_MANAGED)
        reader_warn(reader, profiles, MSG("settings.no_profile_chosen"));
    const char *form;
    const SettingsFile *deciding = codex_deciding_file(reader->settings, &form);
    if (chosen.value && has_mode)
        reader_warn(reader, chosen, MSG("settings.mode_wins", "key", form, "file", deciding->name));
    Chain chain = {.reader = reader};
    follow_extends(&chain, chosen);
    Strings keys = inherited_keys(&chain, "filesystem", NULL);
    EACH (key, keys)
        if (!str_eq(*key, "glob_scan_max_depth") && !reader->problem)
            read_path_entries(&chain, *key);
    read_domains(&chain);
}

// The older form, and variables

static void read_writable_roots(Reader *reader, const char *mode) {
    Node roots = node_find(reader->settings, STRINGS("sandbox_workspace_write", "writable_roots"));
    roots.is_ignored = !str_eq(mode, "workspace-write");
    if (roots.is_ignored && json_array_size(roots.value) > 0)
        reader_warn(reader, roots, MSG("settings.needs_workspace_write"));
    for (size_t i = 0; i < json_array_size(roots.value); i++) {
        Node root = node_item(roots, i);
        const char *path = codex_path(root.file, str_or(json_string_value(root.value), "."));
        reader_add_path(reader, root,
                        (Rule){ACCESS_WRITE, .allows = true, .pattern = path, .is_literal = true},
                        ".");
    }
}

static Node variable_policy(const Reader *reader, const char *key) {
    return node_find(reader->settings, STRINGS("shell_environment_policy", key));
}

static void read_variable_list(Reader *reader, Node list, bool allows) {
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        Node item = node_item(list, i);
        const char *name = str_or(json_string_value(item.value), "");
        reader_add(reader, item, (Rule){ACCESS_VARIABLE, allows, name});
    }
}

// For a setting that denies variables without naming them.
static void deny_variables(Reader *reader, Node setting, Strings patterns) {
    const char *value = json_is_array(setting.value) ? "[...]" : json_compact(setting.value);
    EACH (pattern, patterns)
        reader_add(reader, setting,
                   (Rule){ACCESS_VARIABLE, .pattern = *pattern,
                          .quote = str_format("%s = %s", setting.key, value)});
}

// The newer form of `exclude` and `include_only`.
static void read_variable_filters(Reader *reader, Node filters) {
    Strings patterns = keys_of(filters.value);
    EACH (pattern, patterns) {
        Node entry =
            node_find(reader->settings, STRINGS("shell_environment_policy", filters.key, *pattern));
        bool allows = str_eq(json_string_value(entry.value), "include");
        if (!reader->problem && is_one_of(reader, entry, STRINGS("include", "exclude")))
            reader_add(reader, entry, (Rule){ACCESS_VARIABLE, allows, *pattern, quote_of(entry)});
    }
}

static void read_variables(Reader *reader) {
    Node inherit = variable_policy(reader, "inherit");
    Node keeps_secrets = variable_policy(reader, "ignore_default_excludes");
    Node only = variable_policy(reader, "include_only");
    if (is_one_of(reader, inherit, STRINGS("all", "core", "none")) &&
        !str_eq(json_string_value(inherit.value), "all"))
        deny_variables(reader, inherit, STRINGS("*"));
    if (json_is_false(keeps_secrets.value))
        deny_variables(reader, keeps_secrets, STRINGS("*KEY*", "*SECRET*", "*TOKEN*"));
    read_variable_list(reader, variable_policy(reader, "exclude"), false);
    read_variable_list(reader, only, true);
    read_variable_filters(reader, variable_policy(reader, "filters"));
    Strings listed = json_get_texts(only.parent, only.key);
    if (listed.count > 0 && !strings_contain(listed, "*"))
        deny_variables(reader, only, STRINGS("UNLISTED_DECOY"));
}

static Strings sandbox_keys(void) {
    return STRINGS("sandbox_mode", "sandbox_workspace_write", "default_permissions", "permissions",
                   "shell_environment_policy");
}

// An administrator's requirements.toml.
static void read_requirements(Reader *reader) {
    Node paths = node_find(reader->settings, STRINGS("permissions", "filesystem", "deny_read"));
    for (size_t i = 0; paths.file->scope == SCOPE_MANAGED && i < json_array_size(paths.value);
         i++) {
        Node item = node_item(paths, i);
        if (!str_empty(json_string_value(item.value)))
            reader_add_path(reader, item,
                            (Rule){ACCESS_READ,
                                   .pattern = codex_path(item.file, json_string_value(item.value))},
                            ".");
    }
}

void codex_find_rules(Reader *reader) {
    keys_check(reader);
    Node mode = node_find(reader->settings, STRINGS("sandbox_mode"));
    is_one_of(reader, mode, STRINGS("read-only", "workspace-write", "danger-full-access"));
    read_writable_roots(reader, json_string_value(mode.value));
    read_profile(reader, mode.value);
    read_requirements(reader);
    read_variables(reader);
    codex_find_routes(reader);
    Strings keys = sandbox_keys();
    STRINGS_ADD(&keys, "rules", "projects"); // a trusted project gets another default mode
    EACH (key, keys)
        if (reader->settings->is_found || json_object_get(reader->settings->merged, *key))
            return;
    reader_warn(reader, mode, MSG("settings.no_sandbox_keys"));
}
