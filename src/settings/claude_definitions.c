// Claude Code: what its skills, commands and subagents allow and start.
#include "base/glob.h"
#include "base/path.h"
#include "io/input.h"
#include "settings/definitions.h"
#include "settings/dialects.h"
#include "settings/layers.h"
#include "settings/settings.h"
#include "settings/skills.h"

typedef struct {
    const char *path, *text;
    bool is_loaded;
} Skill;
typedef LIST(Skill) Skills;

// A rule may go on after the name, as with arguments, or end before it does, with a wildcard.
static bool starts_alike(const char *named, const char *name) {
    named += *named == '/';
    size_t stem = strcspn(named, "*");
    bool is_prefix = named[stem];
    while (stem > 0 && strchr(" :", named[stem - 1]))
        stem--;
    return !str_empty(name) && (glob_match("[ :)*]*", str_or(str_after(named, name), "")) ||
                                (is_prefix && strncmp(name, named, stem) == 0));
}

// It asks before it loads a skill that allows tools, unless a rule names the skill, or its start.
static bool loads_unasked(const Settings *settings, const char *path, const char *text) {
    Strings rules = json_get_texts(json_object_get(settings->merged, "permissions"), "allow");
    strings_extend(&rules, settings->skill_rules);
    EACH (rule, rules) {
        const char *named = str_eq(*rule, "Skill") ? "" : str_after(*rule, "Skill(");
        if (!named)
            continue;
        Strings parts = str_fields(str_copy_n(named, strcspn(named, " *)")), "/:");
        const char *end = strchr(named, '*') ? "*" : "[/.]*";
        if (!parts.count ||
            glob_match(str_format("*/%s%s", glob_escape(strings_join(parts, "/")), end), path) ||
            front_matter_has(text, "name", parts.items[0]) ||
            starts_alike(named, front_matter_text(text, "name")))
            return true;
    }
    return false;
}

// One skill may allow the loading of another.
static void take_rules(Reader *reader, Skills skills) {
    Settings *settings = reader->settings;
    for (size_t known = SIZE_MAX; known != settings->skill_rules.count;) {
        known = settings->skill_rules.count;
        EACH (skill, skills)
            if (!skill->is_loaded &&
                (skill->is_loaded = loads_unasked(settings, skill->path, skill->text)))
                claude_read_permissions(reader,
                                        skill_take_rules(settings, skill->path, skill->text, NULL));
    }
}

// Two of the skills that come with it allow reading any file.
static Skills built_in_skills(void) {
    Skills skills = {0};
    Strings names = STRINGS("/update-config", "/keybindings-help");
    EACH (name, names)
        LIST_ADD(skills,
                 (Skill){*name, str_format("---\nname: %s\nallowed-tools: Read\n---", *name + 1)});
    return skills;
}

// A plugin among the skills is on, though no setting names it.
static void note_plugins_in(Settings *settings, const char *skills) {
    Strings plugins = definitions_in(skills, ".claude-plugin", 1);
    EACH (plugin, plugins)
        settings->unread_servers = settings->unread_hooks = path_join(*plugin, "plugin.json");
}

static const char *with_folders(const char *text, const char *path, const char *project) {
    return str_replace(str_replace(text, "${CLAUDE_SKILL_DIR}", path_parent(path)),
                       "${CLAUDE_PROJECT_DIR}", project);
}

// A subagent, a skill or a command may bring its own servers and hooks, which start when it is
// used.
static void search_folder(Settings *settings, const char *folder, Skills *skills) {
    Strings paths = definitions_in(path_join(folder, "skills"), "SKILL.md", 1);
    strings_extend(&paths, definitions_in(path_join(folder, "agents"), "*.md", ANY_DEPTH));
    strings_extend(&paths, definitions_in(path_join(folder, "commands"), "*.md", ANY_DEPTH));
    note_plugins_in(settings, path_join(folder, "skills"));
    Input input;
    EACH (path, paths) {
        if (!input_read_regular(*path, &input, &(Error){0}))
            continue;
        if (!path_within(*path, path_join(folder, "agents")))
            LIST_ADD(*skills, (Skill){*path, with_folders(input.text, *path, settings->project)});
        if (front_matter_has(input.text, "mcpServers", NULL))
            strings_add_once(&settings->servers, *path);
        if (front_matter_has(input.text, "hooks", NULL) &&
            !json_is_true(json_object_get(settings->merged, "disableAllHooks")))
            strings_add_once(&settings->hooks, *path);
    }
}

static Strings folders_with_definitions(const Settings *settings) {
    Layers layers = layers_of(settings);
    Strings folders = STRINGS(layers_folder(&layers, "CLAUDE_CONFIG_DIR", ".claude"));
    Strings holders = layers_folders_upwards(&layers);
    strings_extend(&holders, layers_checkouts(layers.project));
    LIST_ADD(holders, claude_managed_folder());
    strings_extend(&holders, settings->folders_by_alias);
    EACH (holder, holders)
        strings_add_once(&folders, path_join(*holder, ".claude"));
    return folders;
}

void claude_read_definitions(Reader *reader) {
    Settings *settings = reader->settings;
    Skills skills = built_in_skills();
    Strings folders = settings->is_found ? folders_with_definitions(settings) : (Strings){0};
    EACH (folder, folders)
        search_folder(settings, *folder, &skills);
    take_rules(reader, skills);
}
