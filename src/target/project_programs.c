#include "target/project_programs.h"

#include "base/path.h"
#include "os/os.h"

static const char *resolved(const char *path) {
    const char *real;
    return os_real_path(path, &real) == 0 ? real : path;
}

bool is_projects_folder(const char *folder, const char *project) {
    // Programs are often installed in the home, so a folder that holds that is no project.
    if (os_home() && path_within(resolved(os_home()), project))
        return false;
    // A link in the project can lead anywhere, so every step of the way counts.
    for (; !str_eq(folder, path_parent(folder)); folder = path_parent(folder))
        if (path_within(resolved(folder), project))
            return true;
    return false;
}

static const char *without_project(const char *list, const char *project) {
    const char *separator = str_eq(os_name(), "windows") ? ";" : ":";
    Strings folders = str_fields(list, separator), kept = {0};
    EACH (folder, folders) {
        const char *path = *separator == ';' ? str_replace(*folder, "\\", "/") : *folder;
        if (path_is_absolute(path) && !is_projects_folder(path, project))
            LIST_ADD(kept, *folder);
    }
    return kept.count ? strings_join(kept, separator) : NULL; // an empty one means "."
}

bool keep_project_off_paths(const char *project, Strings *env, Error *error) {
    static const char *const lists[] = {"PATH", "LD_LIBRARY_PATH", "NIX_LD_LIBRARY_PATH",
                                        "NODE_PATH"};
    // We start the first two ourselves, and with other copies of the rest it is another sandbox.
    static const char *const needed[] = {"git", "bwrap", "socat", "rg"};
    EACH_ROW (name, needed) {
        const char *program = os_find_program(*name);
        if (program && is_projects_folder(path_parent(program), project))
            return FAIL(error, "target.projects_program", "path", program, "program", *name);
    }
    EACH_ROW (name, lists)
        if (env_get(*env, *name))
            env_set(env, *name, without_project(env_get(*env, *name), project));
    return true;
}
