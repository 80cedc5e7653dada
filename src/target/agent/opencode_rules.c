// Handing the user's rules to an OpenCode that has a home of ours.
#include "base/glob.h"
#include "base/path.h"
#include "settings/definitions.h"
#include "settings/opencode.h"
#include "target/agent/opencode.h"

// Keys that match the permissions `bash` and `doom_loop`. Being new, they come last, and win.
#define LAST_BASH "bas?"
#define LAST_DOOM_LOOP "doom_loo?"

static const char *with_home(const char *text, const char *home) {
    const char *rest = opencode_after_home(text);
    return rest ? str_format("%s%s", home, rest) : text;
}

static json_t *with_home_spelled_out(json_t *value, const char *home) {
    if (json_is_string(value))
        return json_text(with_home(json_string_value(value), home));
    if (!json_is_object(value))
        return value;
    json_t *copy = json_object(), *member;
    const char *key;
    json_object_foreach (value, key, member) {
        json_object_del(copy, with_home(key, home)); // of two spellings, the later has the place
        json_put(copy, with_home(key, home), with_home_spelled_out(member, home));
    }
    return copy;
}

static json_t *object_at(json_t *parent, const char *key) {
    if (!json_object_get(parent, key))
        json_put(parent, key, json_object());
    return json_object_get(parent, key);
}

// Three like calls in a row draw a question that is about none of them.
static void allow_own_lines(json_t *owner, Strings lines) {
    json_t *permission = object_at(owner, "permission");
    EACH (line, lines)
        json_put_text(object_at(permission, LAST_BASH), *line, "allow");
    json_put_text(permission, LAST_DOOM_LOOP, "allow");
}

static json_t *entry_of(const json_t *rules, const char *section, const char *agent) {
    return json_object_get(json_object_get(rules, section), agent);
}

typedef struct {
    const char *path, *text;
} AgentFile;

// OpenCode merges such a file with the JSON layers in an order that one folder of ours can't give.
static bool find_agent_file(const Settings *settings, const json_t *rules, AgentFile *found,
                            Error *error) {
    const char *agent = opencode_default_agent(rules);
    bool has_rules = json_object_get(entry_of(rules, "agent", agent), "permission");
    Strings paths = opencode_agent_files(settings);
    EACH (path, paths) {
        Input input;
        if (!input_read_regular(*path, &input, error))
            return false;
        if (!opencode_defines_agent(*path, input.text, agent))
            continue;
        if (found->path || has_rules)
            return FAIL(error, "opencode.agent_twice", "file", *path, "agent", agent);
        *found = (AgentFile){*path, buf_text(&input.saved)};
    }
    return true;
}

static bool give_agent_file(const Session *session, const json_t *rules, Error *error) {
    const Settings *settings = session->launch->options.settings;
    AgentFile file = {0};
    if (!find_agent_file(settings, rules, &file, error))
        return false;
    if (!file.path)
        return true;
    const char *home = str_format("%s/", settings->real_home);
    const char *name = str_format(".config/opencode/agent/%s.md", opencode_default_agent(rules));
    return private_write(session->launch->folders.scratch, name,
                         str_replace(str_replace(file.text, "~/", home), "$HOME/", home), error);
}

// It takes these from a file only, and not from OPENCODE_CONFIG_CONTENT.
static bool give_references(const Session *session, json_t *rules, Error *error) {
    json_t *references = key_paths_copy(rules, "references reference");
    return json_object_size(references) == 0 ||
           private_write(session->launch->folders.scratch, ".config/opencode/opencode.json",
                         json_pretty(references), error);
}

static bool is_out_of_sight(const json_t *agent) {
    return json_is_true(json_object_get(agent, "disable")) ||
           json_is_true(json_object_get(agent, "hidden")) ||
           str_eq(json_get_text(agent, "mode"), "subagent");
}

// With `build` out of sight, a terminal starts the first agent by name, and `opencode run` `plan`.
static bool leaves_first_agent_open(const Settings *settings, const json_t *rules) {
    json_t *agents = json_object();
    json_object_update(agents, json_object_get(rules, "agent"));
    json_object_update(agents, json_object_get(rules, "mode"));
    bool lacks_build = is_out_of_sight(entry_of(rules, "agent", "build")) ||
                       is_out_of_sight(entry_of(rules, "mode", "build"));
    json_object_del(agents, "build");
    json_object_del(agents, "plan");
    bool has_others = json_object_size(agents) > 0;
    Strings paths = opencode_agent_files(settings);
    Input input;
    EACH (path, paths)
        if (input_read_regular(*path, &input, &(Error){0}) &&
            opencode_defines_agent(*path, input.text, "build"))
            lacks_build |= front_matter_has(input.text, "disable", "true") ||
                           front_matter_has(input.text, "hidden", "true") ||
                           front_matter_has(input.text, "mode", "subagent");
        else
            has_others = true;
    return lacks_build && has_others && !json_get_text(rules, "default_agent");
}

static bool are_all_known(const Session *session, const json_t *rules, Error *error) {
    EACH (file, session->launch->options.settings->files)
        if (str_ends(file->name, "/opencode/config"))
            return FAIL(error, "opencode.oldest_form", "file", file->name);
        else if (file->problem)
            return FAIL(error, "opencode.unparsed", "problem", file->problem);
    for (const Alias *alias = &session->alias; alias; alias = alias->earlier)
        EACH (name, alias->left_out)
            if (!glob_match_any("--model|-m|--continue|-c|*_API_KEY|*_TOKEN", *name))
                return FAIL(error, "opencode.alias", "place", alias->place, "option", *name);
    if (leaves_first_agent_open(session->launch->options.settings, rules))
        return FAIL(error, "opencode.no_default_agent");
    return !glob_match_any("*{env:*|*{file:*", json_compact(rules)) ||
           FAIL(error, "opencode.substitution");
}

bool opencode_give_rules(const Session *session, json_t *config, Error *error) {
    const Settings *settings = session->launch->options.settings;
    json_t *rules = with_home_spelled_out(opencode_permissions(settings), settings->real_home);
    const char *agent = opencode_default_agent(rules);
    if (!are_all_known(session, rules, error) || !give_agent_file(session, rules, error) ||
        !give_references(session, rules, error))
        return false;
    json_t *last = entry_of(rules, "mode", agent);
    allow_own_lines(last ? last : object_at(object_at(rules, "agent"), agent),
                    session->launch->routes->own_lines);
    json_object_del(config, "permission");
    json_object_update(config, rules);
    return true;
}

static bool has_denial(json_t *table, const char *permission) {
    const char *key;
    json_t *value;
    json_object_foreach (table, key, value)
        if (glob_match(key, permission) &&
            (json_is_false(value) || str_eq(json_string_value(value), "deny") ||
             str_eq(json_get_text(value, "*"), "deny")))
            return true;
    return false;
}

bool opencode_denies_all(const Settings *settings, const char *permission) {
    const json_t *rules = opencode_permissions(settings);
    const char *agent = opencode_default_agent(rules);
    return has_denial(json_object_get(rules, "permission"), permission) ||
           has_denial(json_object_get(rules, "tools"), permission) ||
           has_denial(json_object_get(entry_of(rules, "agent", agent), "permission"), permission) ||
           has_denial(json_object_get(entry_of(rules, "mode", agent), "permission"), permission);
}
