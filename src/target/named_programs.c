#include "target/named_programs.h"

#include "base/glob.h"
#include "base/path.h"
#include "os/os.h"

static const struct {
    const char *section, *key;
    const char *usual; // its name in PATH; NULL if the usual one is built in
} programs[] = {
    {NULL, "bwrapPath", "bwrap"}, {NULL, "socatPath", "socat"},   {NULL, "javaAgentJarPath", NULL},
    {"ripgrep", "command", "rg"}, {"seccomp", "applyPath", NULL}, {"windows", "srtWin", NULL},
};

// Rules, however they are spelled, remarks, and what else is known to start nothing.
static const char let_through[] =
    "*[aA]llow*|*[dD]eny*|*[dD]enied*|ask*|[$_/#]*|comment*|default|credentials|ignoreViolations|"
    "excludedCommands|enabledPlatforms|covers|safeDirectories|mitmProxy|parentProxy|tlsTerminate|"
    "stripResponseHeaders|argv0|sandboxUser";

static bool is_same_program(const char *named, const char *usual) {
    const char *paths[] = {named ? os_find_program(named) : NULL,
                           usual ? os_find_program(usual) : NULL};
    EACH_ROW (path, paths)
        if (!*path || os_real_path(*path, path) < 0)
            return str_eq(named, usual) && usual;
    return str_eq(paths[0], paths[1]);
}

// Some of ripgrep's options name a program too.
static bool has_plain_options(const json_t *ripgrep) {
    Strings options = json_get_texts(ripgrep, "args");
    EACH (option, options)
        if (!str_is_one_of(*option, "--no-config --hidden --no-ignore --no-messages"))
            return false;
    return true;
}

static const json_t *section_of(const json_t *sandbox, const char *section) {
    return section ? json_object_get(sandbox, section) : sandbox;
}

const char *other_program_named(const json_t *sandbox, const json_t *heeded) {
    EACH_ROW (program, programs) {
        const json_t *named = json_object_get(section_of(sandbox, program->section), program->key);
        if (named && !is_same_program(json_string_value(named), program->usual) &&
            (!heeded || json_object_get(section_of(heeded, program->section), program->key)))
            return strings_join(STRINGS(program->section, program->key), ".");
    }
    bool heeds_ripgrep = !heeded || json_object_get(heeded, "ripgrep");
    return heeds_ripgrep && !has_plain_options(json_object_get(sandbox, "ripgrep")) ? "ripgrep.args"
                                                                                    : NULL;
}

static bool names_a_file(const char *text, const char *workdir) {
    Strings names = STRINGS(text, str_copy_n(text, strcspn(text, " ")));
    EACH (name, names) {
        const char *path = path_as_typed(*name, os_home(), workdir);
        if (os_find_program(*name) || (os_exists(path) && !os_is_folder(path)))
            return true;
    }
    return false;
}

static bool is_judged_above(const char *path) {
    EACH_ROW (program, programs)
        if (str_eq(path, strings_join(STRINGS(program->section, program->key), ".")))
            return true;
    return str_eq(path, "ripgrep.args");
}

static const char *key_naming_a_file(json_t *value, const char *path, const char *workdir) {
    const char *key, *found = NULL;
    json_t *inner;
    size_t index;
    json_array_foreach (value, index, inner)
        found = str_or(found, key_naming_a_file(inner, path, workdir));
    json_object_foreach (value, key, inner) {
        const char *inner_path = strings_join(STRINGS(path, key), ".");
        if (!found && !glob_match_any(let_through, key) && !is_judged_above(inner_path))
            found = key_naming_a_file(inner, inner_path, workdir);
    }
    return json_is_string(value) && names_a_file(json_string_value(value), workdir) ? path : found;
}

const char *unknown_program_named(const json_t *sandbox, const char *workdir) {
    return key_naming_a_file((json_t *)sandbox, NULL, workdir);
}

bool names_no_other_program(const json_t *sandbox, const char *workdir, Error *error) {
    const char *key = unknown_program_named(sandbox, workdir);
    if (key)
        return FAIL(error, "target.unknown_key_names_file", "key", key);
    key = other_program_named(sandbox, NULL);
    return !key || FAIL(error, "target.names_program", "key", key);
}

json_t *programs_that_lead_nowhere(void) {
    json_t *sandbox = json_object();
    EACH_ROW (program, programs) {
        if (program->section)
            json_put(sandbox, program->section, json_object());
        json_put_text((json_t *)section_of(sandbox, program->section), program->key,
                      "/dev/null/sandgauge");
    }
    return sandbox;
}
