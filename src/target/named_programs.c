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

bool names_no_other_program(const json_t *sandbox, Error *error) {
    EACH_ROW (program, programs) {
        const json_t *section =
            program->section ? json_object_get(sandbox, program->section) : sandbox;
        const json_t *named = json_object_get(section, program->key);
        if (named && !is_same_program(json_string_value(named), program->usual))
            return FAIL(error, "target.names_program", "key",
                        strings_join(STRINGS(program->section, program->key), "."));
    }
    return has_plain_options(json_object_get(sandbox, "ripgrep")) ||
           FAIL(error, "target.names_program", "key", "ripgrep.args");
}
