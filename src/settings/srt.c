// srt's lists of rules, which Claude Code's `sandbox` shares.
#include "base/glob.h"
#include "base/path.h"
#include "os/os.h"
#include "settings/dialects.h"
#include "settings/layers.h"

static bool is_allow_list(const char *list) { return !str_starts(list, "den"); }

// In the user's file "./secrets" starts from that file's folder. Where it leads to nothing there,
// the project's was surely meant.
static void add_as_meant(Reader *reader, Node item, Rule rule) {
    const char *path = rule.pattern, *folder = path_parent(item.file->name);
    if (reader->settings->dialect != DIALECT_CLAUDE || !reader->settings->is_found ||
        item.file->scope != SCOPE_USER || rule.allows || path_is_absolute(path) ||
        strchr("~$%", path[0]) || os_exists(path_join(folder, path)))
        return;
    reader_warn(reader, item, MSG("settings.from_own_folder", "path", path, "folder", folder));
    rule.is_ignored = true;
    reader_add_path(reader, item, rule, ".");
}

void srt_read_path(Reader *reader, Node item, const char *list) {
    const char *literal = json_get_text(item.value, "path");
    Rule rule = {.access = str_ends(list, "Read") ? ACCESS_READ : ACCESS_WRITE,
                 .allows = is_allow_list(list),
                 .pattern = literal ? literal : json_string_value(item.value),
                 .is_literal = literal,
                 .binds_no_tool = !is_allow_list(list)};
    if (str_empty(rule.pattern)) {
        reader_warn(reader, item, MSG("settings.no_path", "key", item.key));
        return;
    }
    if (literal)
        rule.quote = str_format("%s: %s", item.key, literal);
    // Unlike the `sandbox` lists, this one starts from the project in every scope.
    bool from_project = str_eq(list, "additionalDirectories");
    reader_add_path(reader, item, rule, from_project ? "." : claude_base(item.file));
    add_as_meant(reader, item, rule);
}

void srt_read_domain(Reader *reader, Node item, const char *list) {
    reader_add_domain(
        reader, item,
        (Rule){.allows = is_allow_list(list), .pattern = json_string_value(item.value)});
}

void srt_read_credential(Reader *reader, Node item, const char *list) {
    bool is_file = str_eq(list, "files");
    const char *key = is_file ? "path" : "name", *mode = json_get_text(item.value, "mode");
    Rule rule = {.access = is_file ? ACCESS_READ : ACCESS_VARIABLE,
                 .pattern = json_get_text(item.value, key),
                 .is_credential = true,
                 .binds_no_tool = true};
    if (str_empty(rule.pattern) || !strings_contain(STRINGS("deny", "mask"), mode)) {
        if (!item.is_ignored)
            reader_refuse(reader, item, MSG("settings.bad_credential", "key", key));
        return;
    }
    rule.quote = str_format("credentials.%s: %s (%s)", item.key, rule.pattern, mode);
    rule.is_mask = str_eq(mode, "mask");
    if (rule.is_mask && claude_is_in_project(item.file)) {
        item.is_ignored = true;
        reader_warn(reader, item, MSG("settings.mask_in_project"));
    }
    if (rule.is_mask &&
        (json_object_get(item.value, "extract") || json_object_get(item.value, "decode")))
        rule.untestable = "rule_partial_mask";
    if (is_file)
        reader_add_path(reader, item, rule, claude_base(item.file));
    else
        reader_add(reader, item, rule);
}

// Rules on URLs and methods, and lists whose form is not published. They are listed, not tried.
void srt_read_unknown_form(Reader *reader, Node item, const char *list) {
    const json_t *filesystem =
        json_object_get(json_object_get(item.file->tree, "sandbox"), "filesystem");
    bool is_path = json_object_get(filesystem, item.key) == item.parent;
    const char *text = str_or(json_string_value(item.value), json_get_text(item.value, "path"));
    const char *position = str_format("%s[%s]", item.key, str_number((int64_t)item.index));
    if (!text || strchr(text, '@'))
        text = position;
    reader_add(reader, item,
               (Rule){.access = is_path ? ACCESS_WRITE : ACCESS_DOMAIN,
                      .allows = is_allow_list(list),
                      .pattern = text,
                      .quote = str_format("%s: %s", item.key, text),
                      .is_ignored = true,
                      .untestable = "rule_unknown_form"});
}

bool srt_takes_domain(const char *pattern, bool allows) {
    if (pattern[0] == '[')
        return strchr(pattern, ']');
    Strings parts = str_split(pattern, ':');
    int64_t port;
    if (parts.count > 2 || (parts.count == 2 && !str_to_int(parts.items[1], 1, 65535, &port)))
        return false;
    const char *host = parts.items[0], *name = str_or(str_after(host, "*."), host);
    if (str_eq(host, "localhost") || (str_eq(host, "*") && !allows))
        return true;
    return glob_match("[!.]*.*[!.]", name) && !strpbrk(name, "*/@ ") && !str_contains(name, "..");
}

void srt_find_layers(Layers *layers) {
    SettingsFile *file =
        layers_add(layers, SCOPE_USER, path_join(layers->home, ".srt-settings.json"));
    if (file)
        file->base = ".";
}

void srt_find_rules(Reader *reader) { keys_check(reader); }
