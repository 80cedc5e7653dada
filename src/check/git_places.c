#include "check/git_places.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/config_lines.h"
#include "check/walk.h"
#include "os/os.h"

Strings git_modules(const Surroundings *around) { return git_submodules(around->repository); }

// Git writes where each is checked out, as a path from its git folder.
Strings git_module_tops(const Surroundings *around) {
    Strings modules = git_modules(around), tops = {0};
    EACH (module, modules) {
        Strings values = git_values(config_lines(path_join(*module, "config")), "worktree");
        EACH (top, values)
            LIST_ADD(tops,
                     path_normalize(path_is_absolute(*top) ? *top : path_join(*module, *top)));
    }
    return tops;
}

static Strings git_worktrees(const Surroundings *around) {
    const char *shared = around->repository.shared;
    return paths_matching(STRINGS(shared ? path_join(glob_escape(shared), "worktrees/*") : NULL),
                          around->cut_short);
}

Strings git_worktree_links(const Surroundings *around) {
    Strings worktrees = git_worktrees(around), links = {0};
    EACH (worktree, worktrees) {
        Strings lines = config_lines(path_join(*worktree, "gitdir"));
        EACH (line, lines)
            LIST_ADD(links, path_is_absolute(*line) ? *line : path_join(*worktree, *line));
    }
    return links;
}

// Git reads these once an extension is on, which `git sparse-checkout` sees to by itself.
Strings git_worktree_configs(const Surroundings *around) {
    const char *shared = around->repository.shared;
    if (!shared ||
        !str_contains(str_lower(strings_join(config_lines(path_join(shared, "config")), " ")),
                      "worktreeconfig"))
        return (Strings){0};
    Strings configs = git_worktrees(around);
    LIST_ADD(configs, shared);
    EACH (config, configs)
        *config = path_join(*config, "config.worktree");
    return configs;
}

GitConfig git_config_around(Surroundings around) {
    around.cut_short = &(const char *){NULL};
    Strings tops = git_module_tops(&around), present = {0};
    Strings marks = git_worktree_links(&around);
    strings_extend(&marks, git_modules(&around));
    STRINGS_ADD(&marks, around.repository.shared);
    EACH (mark, marks)
        if (str_eq(path_name(*mark), ".git"))
            LIST_ADD(tops, path_normalize(path_parent(*mark)));
    EACH (top, tops)
        if (!str_eq(*top, around.repository.top) && str_eq(git_find(*top).top, *top))
            strings_add_once(&present, *top);
    GitConfig config = git_config(around.repository, around.home, present);
    config.is_unknown |= *around.cut_short != NULL;
    return config;
}

Strings git_hooks(const Surroundings *around) {
    const char *shared = around->repository.shared;
    Strings modules = git_modules(around);
    Strings folders =
        STRINGS(str_or(around->git.hooks, shared ? path_join(shared, "hooks") : NULL));
    strings_extend(&folders, around->git.other_hooks);
    EACH (module, modules)
        LIST_ADD(folders, path_join(*module, "hooks"));
    // Husky's hooks run their namesakes in the folder above.
    for (size_t i = 0, count = folders.count; i < count; i++)
        if (str_eq(path_name(folders.items[i]), "_"))
            LIST_ADD(folders, path_parent(folders.items[i]));
    return folders;
}
