// What Codex's settings let out of the sandbox, or forbid: prefix rules, MCP servers and hooks.
#include "base/path.h"
#include "base/redact.h"
#include "base/words.h"
#include "os/os.h"
#include "settings/alias_node.h"
#include "settings/codex_rules.h"
#include "settings/dialects.h"
#include "settings/grants.h"
#include "settings/key_paths.h"
#include "settings/layers.h"
#include "settings/settings.h"
#include "settings/started_programs.h"

// Codex adds a rule for each "don't ask again", so there may be many more than of other rules.
enum { COMMAND_LIMIT = 10 * SETTINGS_RULE_LIMIT, PATTERN_WORD_LIMIT = 256 };

typedef LIST(Strings) Prefixes;

bool codex_is_rules(const SettingsFile *file) { return str_ends(file->name, ".rules"); }

bool codex_is_config(const SettingsFile *file) {
    return !codex_is_rules(file) && !str_eq(path_name(file->name), "hooks.json");
}

// A word or a list of them; in requirements.toml, a table that has either.
static Strings choices_of(json_t *word) {
    json_t *table = json_is_object(word)
                        ? word
                        : json_pack("{so}", json_is_array(word) ? "any_of" : "token", word);
    const char *token = json_get_text(table, "token");
    return token ? STRINGS(token) : json_get_texts(table, "any_of");
}

// Each prefix that the pattern stands for. None if they are unknown, or more than `room`.
static Prefixes prefixes_of(json_t *pattern, size_t room) {
    Prefixes prefixes = {0};
    json_t *word;
    size_t index;
    if (json_array_size(pattern) > 0 && json_array_size(pattern) <= PATTERN_WORD_LIMIT)
        LIST_ADD(prefixes, (Strings){0});
    json_array_foreach (pattern, index, word) {
        Strings choices = choices_of(word);
        Prefixes longer = {0};
        if (prefixes.count * choices.count > room)
            return longer;
        EACH (prefix, prefixes)
            EACH (choice, choices) {
                LIST_ADD(longer,
                         choices.count == 1 ? *prefix : strings_of(prefix->items, prefix->count));
                LIST_ADD(*LIST_LAST(longer), *choice);
            }
        prefixes = longer;
    }
    return prefixes;
}

// A rule that Codex wrote has the whole command that was approved, with any password in it.
static void add_prefix(Reader *reader, Node node, CommandRule rule, Strings prefix) {
    Strings shown = redact_arguments(prefix);
    const char *line = words_join(prefix);
    rule.pattern = words_join(shown);
    rule.line = strchr(line, '*') ? NULL : str_format("%s *", line); // `*` is any text
    rule.quote = str_format("prefix_rule(pattern=%s, decision=\"%s\")",
                            json_compact(json_texts(shown)), rule.quote);
    reader_add_command(reader, node, rule);
}

static void add_rule(Reader *reader, Node node, CommandEffect effect, const char *decision) {
    size_t count = reader->settings->commands.count;
    size_t left = count < COMMAND_LIMIT ? COMMAND_LIMIT - count : 0;
    Prefixes prefixes = prefixes_of(json_object_get(node.value, "pattern"),
                                    left < SETTINGS_RULE_LIMIT ? left : SETTINGS_RULE_LIMIT);
    if (decision)
        EACH (prefix, prefixes)
            add_prefix(reader, node, (CommandRule){effect, .quote = decision}, *prefix);
    if (decision && prefixes.count > 0)
        return;
    reader_warn(reader, node, MSG("settings.computed_rule"));
    // Any edit of its file may widen it, so a baseline must tell the two apart.
    const char *text = node.file->text;
    const char *pattern =
        effect == COMMAND_DENIED
            ? "..."
            : str_format("(computed, in text %08x)", (unsigned)bytes_hash(text, strlen(text)));
    reader_add_command(reader, node, (CommandRule){effect, pattern, .quote = "prefix_rule(...)"});
}

// A command that a rule only asks about stays in the sandbox.
static void read_rule(Reader *reader, Node node) {
    const char *decision = json_get_text(node.value, "decision");
    if (!decision || str_eq(decision, "allow"))
        add_rule(reader, node, COMMAND_ALLOWED, decision);
    if (!decision || str_eq(decision, "forbidden"))
        add_rule(reader, node, COMMAND_DENIED, decision);
}

// Those of a project that is not trusted too: trying them shows that they don't count.
static void read_rules(Reader *reader, const SettingsFile *file) {
    Node lists = node_member(node_root(file), "rules");
    const char *key;
    json_t *list;
    if (codex_is_rules(file) && file->problem && file->is_opaque)
        read_rule(reader, lists);
    if (codex_is_rules(file) || file->scope == SCOPE_MANAGED)
        json_object_foreach (lists.value, key, list)
            for (size_t i = 0; i < json_array_size(list); i++)
                read_rule(reader, node_item(node_member(lists, key), i));
}

// A remote server's helper is a local program, and runs where a server would.
static bool starts_server(const Settings *settings, const SettingsFile *file) {
    const json_t *merged = json_object_get(settings->merged, "mcp_servers");
    const char *name;
    json_t *server;
    json_object_foreach (json_object_get(file->tree, "mcp_servers"), name, server)
        if ((json_get_text(server, "command") || json_get_text(server, "http_headers_helper")) &&
            !json_is_false(json_object_get(json_object_get(merged, name), "enabled")))
            return true;
    return false;
}

static bool has_feature(const Settings *settings, const char *name) {
    return !json_is_false(json_object_get(json_object_get(settings->merged, "features"), name));
}

// `notify` is the older hook, and needs no feature.
static bool starts_hook(const Settings *settings, const SettingsFile *file) {
    if (has_feature(settings, "hooks") && holds_hook(json_object_get(file->tree, "hooks")))
        return true;
    return json_array_size(json_object_get(file->tree, "notify")) > 0 &&
           json_array_size(json_object_get(settings->merged, "notify")) > 0;
}

// In a linked worktree, each .codex folder takes the hooks of its like in the main checkout.
static void find_main_checkouts_hooks(Settings *settings) {
    enum { TOP = 1, MAIN };
    Strings checkouts = layers_checkouts(settings->project);
    if (checkouts.count <= MAIN)
        return;
    Layers apart = {&(Settings){.dialect = DIALECT_CODEX}};
    Strings folders = codex_project_folders(settings);
    EACH (folder, folders) {
        const char *own = path_join(*folder, ".codex");
        const char *below = path_within(own, checkouts.items[TOP]);
        if (!below || !os_is_folder(own) || !codex_may_trust(settings, *folder))
            continue;
        const char *like = path_join(checkouts.items[MAIN], below);
        layers_add(&apart, SCOPE_PROJECT, path_join(like, "config.toml"));
        layers_add(&apart, SCOPE_PROJECT, path_join(like, "hooks.json"));
    }
    EACH (file, apart.settings->files)
        if (holds_hook(json_object_get(file->tree, "hooks")))
            LIST_ADD(settings->hooks, file->name);
}

void codex_find_routes(Reader *reader) {
    Settings *settings = reader->settings;
    EACH (file, settings->files) {
        read_rules(reader, file);
        if (!file->passed_over.code && starts_server(settings, file))
            LIST_ADD(settings->servers, file->name);
        if (!file->passed_over.code && starts_hook(settings, file))
            LIST_ADD(settings->hooks, file->name);
    }
    Strings widening = STRINGS("features.exec_permission_approvals", "features.request_permissions",
                               "features.request_permissions_tool");
    EACH (key, widening)
        if (json_is_true(key_path_get(settings->merged, *key)))
            LIST_ADD(settings->widening_features, *key);
    if (has_feature(settings, "plugins"))
        note_plugins(settings, "plugins");
    if (!has_feature(settings, "hooks"))
        settings->unread_hooks = NULL;
    else if (settings->is_found)
        find_main_checkouts_hooks(settings);
}

void codex_find_added_folders(Reader *reader) {
    grant_add_folders(
        reader, node_member(alias_node(reader->settings, "codex", "--add-dir="), "--add-dir"));
}
