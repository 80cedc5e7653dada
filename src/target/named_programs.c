#include "target/named_programs.h"

#include "os/os.h"

static const struct {
    const char *section, *key;
    const char *usual; // its name in PATH; NULL if the usual one is built in
} programs[] = {
    {NULL, "bwrapPath", "bwrap"}, {NULL, "socatPath", "socat"},   {NULL, "javaAgentJarPath", NULL},
    {"ripgrep", "command", "rg"}, {"seccomp", "applyPath", NULL}, {"windows", "srtWin", NULL},
};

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

bool names_no_other_program(const json_t *sandbox, Error *error) {
    const char *key = other_program_named(sandbox, NULL);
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
