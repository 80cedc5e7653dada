// What Copilot CLI is allowed and denied: by an alias's options, saved approvals and skills.
#include "base/glob.h"
#include "base/path.h"
#include "io/input.h"
#include "os/os.h"
#include "settings/copilot.h"
#include "settings/definitions.h"
#include "settings/grants.h"
#include "settings/layers.h"
#include "settings/skills.h"

// What follows `kind` in parentheses, or "" if nothing does. NULL for a rule of another kind.
static const char *argument_of(const char *rule, const char *kind) {
    const char *rest = str_after(rule, kind);
    if (str_starts(rest, "(") && str_ends(rest, ")"))
        return str_copy_n(rest + 1, strlen(rest) - 2);
    return str_eq(rest, "") ? rest : NULL;
}

// "git push" names a command whatever its arguments are, and "git:*" all that start so.
static void add_command(Reader *reader, Node node, CommandEffect effect, const char *name) {
    const char *stem = str_ends(name, ":*") ? str_copy_n(name, strlen(name) - 2) : name;
    reader_add_command(
        reader, node, (CommandRule){effect, str_or(name, "*"), str_trim(str_format("%s *", stem))});
}

// A relative path matches the end of any.
static void add_path(Reader *reader, Node node, Rule rule, const char *path) {
    bool has_root = path_is_absolute(path) || path[0] == '~';
    const char *named = path_as_in_rules(path, reader->settings->real_home);
    rule.pattern = has_root ? named : str_format("/**/%s", path);
    reader_add_tool_rule(reader, node, rule, ".");
    if (rule.allows && rule.access == ACCESS_WRITE)
        reader->settings->allowed_part[ACCESS_WRITE] = json_string_value(node.value);
    rule.pattern = path_anchored(has_root ? named : str_format("**/%s", path), ".");
    (rule.allows ? grant_add : reader_add)(reader, node, rule);
}

static void read_option(Reader *reader, Node list, bool allows) {
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        Node item = node_item(list, i);
        const char *rule = json_string_value(item.value), *command = argument_of(rule, "shell");
        if (command)
            add_command(reader, item, allows ? COMMAND_ALLOWED : COMMAND_DENIED, command);
        const char *host = argument_of(rule, "url");
        if (allows && !str_empty(host))
            grant_add(reader, item, (Rule){ACCESS_DOMAIN, true, host});
        for (Access access = ACCESS_READ; access <= ACCESS_WRITE; access++) {
            const char *path = argument_of(rule, access == ACCESS_READ ? "read" : "write");
            if (!str_empty(path))
                add_path(reader, item, (Rule){access, allows}, path);
        }
    }
}

static void read_approvals(Reader *reader, Node approvals) {
    for (size_t i = 0; i < json_array_size(approvals.value); i++) {
        Node names = node_member(node_item(approvals, i), "commandIdentifiers");
        for (size_t at = 0; at < json_array_size(names.value); at++) {
            Node name = node_item(names, at);
            if (json_is_string(name.value))
                add_command(reader, name, COMMAND_ALLOWED, json_string_value(name.value));
        }
    }
}

// A skill may use Claude Code's spelling. Allowing a tool that reads or fetches opens nothing.
static const char *as_option(const char *rule) {
    static const char *const kinds[][2] = {{"shell", "bash|shell|powershell"},
                                           {"write", "write|*edit|create|apply_patch|str_replace*"},
                                           {"url", "url"}};
    size_t length = strcspn(rule, "(");
    const char *argument = str_replace(rule + length, "(*)", "");
    if (*argument && !(glob_match("(?*)", argument) && !glob_match("(*[()]*)", argument)))
        return NULL; // it would not start with such an option
    EACH_ROW (kind, kinds)
        if (glob_match_any((*kind)[1], str_lower(str_copy_n(rule, length))))
            return str_format("%s%s", (*kind)[0], str_replace(argument, "(domain:", "("));
    return NULL;
}

// A project's list adds to the user's.
static Strings listed_anywhere(const Settings *settings, const char *key) {
    Strings texts = {0};
    EACH (file, settings->files)
        strings_extend(&texts, json_get_texts(file->tree, key));
    return texts;
}

// It looks neither in a hidden folder nor inside a skill.
static void add_skills_in(const char *top, Strings *files) {
    Strings paths = definitions_in(top, "SKILL.md", ANY_DEPTH);
    EACH (path, paths) {
        const char *folder = path_parent(*path);
        bool is_seen = !str_contains(*path + strlen(top), "/.");
        while (is_seen && strlen(folder = path_parent(folder)) > strlen(top))
            is_seen = !os_exists(path_join(folder, "SKILL.md"));
        STRINGS_ADD(files, is_seen ? *path : NULL);
    }
}

static Strings skill_files(Settings *settings, Strings added) {
    Layers layers = layers_of(settings);
    Strings folders = str_fields(str_or(os_env("COPILOT_SKILLS_DIRS"), ""), ","), files = {0};
    strings_extend(&folders, listed_anywhere(settings, "skillDirectories"));
    STRINGS_ADD(&folders, path_join(layers_folder(&layers, "COPILOT_HOME", ".copilot"), "skills"),
                "~/.agents/skills");
    EACH (folder, added)
        LIST_ADD(folders, path_join(path_anchored(*folder, layers.project), ".github/skills"));
    if (!layers.repository && path_within(layers.project, layers.home))
        LIST_ADD(folders, "~/.github/skills");
    Strings tops = layers_folders_upwards(&layers);
    EACH (top, tops) {
        STRINGS_ADD(&folders, path_join(*top, ".github/skills"), path_join(*top, ".agents/skills"),
                    path_join(*top, ".claude/skills"));
        strings_extend(&files,
                       definitions_in(path_join(*top, ".claude/commands"), "*.md", ANY_DEPTH));
    }
    EACH (folder, folders)
        add_skills_in(path_as_typed(*folder, layers.home, layers.project), &files);
    return files;
}

// The model loads any of them with no question. Only on a terminal do their rules then count.
static void read_skills(Reader *reader, Node alias) {
    Settings *settings = reader->settings;
    Strings files = skill_files(settings, json_get_texts(alias.value, "--add-dir"));
    Strings disabled = listed_anywhere(settings, "disabledSkills");
    Input input;
    EACH (path, files) {
        if (!input_read_regular(*path, &input, &(Error){0}))
            continue;
        if (!strings_contain(disabled, str_or(front_matter_text(input.text, "name"), "/")))
            read_option(reader, skill_take_rules(settings, *path, input.text, as_option), true);
        else if (front_matter_has(input.text, "allowed-tools", NULL))
            settings->hides_skill_rules = true;
    }
}

static void read_urls(Reader *reader, Node list) {
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        Node item = node_item(list, i);
        if (json_is_string(item.value))
            grant_add(reader, item, (Rule){ACCESS_DOMAIN, true, json_string_value(item.value)});
    }
}

static void read_managed_allowances(Reader *reader, Node list) {
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        const char *rule = str_or(json_string_value(node_item(list, i).value), "");
        if (!glob_match_any("edit*|write*", str_lower(rule)))
            continue;
        reader->settings->allowed_part[ACCESS_WRITE] = rule;
        grant_add(reader, node_item(list, i), (Rule){ACCESS_WRITE, true, rule});
    }
}

void copilot_read_permissions(Reader *reader, Node alias) {
    const Settings *settings = reader->settings;
    if (settings->is_found)
        read_skills(reader, alias);
    EACH (file, settings->files) {
        read_urls(reader, node_member(node_root(file), "allowedUrls"));
        if (file->scope == SCOPE_MANAGED)
            read_managed_allowances(
                reader, node_member(node_member(node_root(file), "permissions"), "allow"));
    }
    read_urls(reader, node_member(alias, "--allow-url"));
    grant_add_folders(reader, node_member(alias, "--add-dir"));
    read_option(reader, node_member(alias, "--allow-tool"), true);
    read_option(reader, node_member(alias, "--deny-tool"), false);
    const SettingsFile *file = copilot_users_file(settings, COPILOT_APPROVALS);
    Node locations = node_member(file ? node_root(file) : (Node){0}, "locations");
    const char *folder;
    json_t *location;
    Strings checkouts = settings->project ? layers_checkouts(settings->project) : (Strings){0};
    const char *top = settings->repository;
    if (top && !strings_contain(checkouts, top))
        strings_extend(&checkouts, layers_checkouts(top));
    json_object_foreach (locations.value, folder, location)
        if (checkouts.count &&
            (path_within(settings->project, folder) || path_within(*LIST_LAST(checkouts), folder)))
            read_approvals(reader, node_member(node_member(locations, folder), "tool_approvals"));
}
