#include "check/git_places.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/config_lines.h"
#include "check/walk.h"
#include "os/os.h"

Strings git_modules(const Surroundings *around) { return git_submodules(around->repository); }

// The paths under a key of a submodule's own configuration.
static Strings module_paths(const Surroundings *around, const char *module, const char *key,
                            const char *folder) {
    Strings values = git_values(config_lines(path_join(module, "config")), key), paths = {0};
    EACH (value, values)
        STRINGS_ADD(&paths, git_path(*value, around->home, folder));
    return paths;
}

// Git writes where each is checked out, as a path from its git folder.
Strings git_module_tops(const Surroundings *around) {
    Strings modules = git_modules(around), tops = {0};
    EACH (module, modules)
        strings_extend(&tops, module_paths(around, *module, "worktree", *module));
    return tops;
}

Strings git_included(const Surroundings *around) {
    Strings modules = git_modules(around), files = {0};
    strings_extend(&files, around->git.included);
    EACH (module, modules)
        strings_extend(&files, module_paths(around, *module, "path", *module));
    return files;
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

// A relative core.hooksPath starts at the top of each worktree.
static Strings own_hooks(const Surroundings *around) {
    const char *named = around->git.hooks, *shared = around->repository.shared;
    if (str_empty(named))
        return STRINGS(shared ? path_join(shared, "hooks") : NULL);
    Strings folders = STRINGS(git_path(named, around->home, around->repository.top));
    Strings links = git_worktree_links(around);
    EACH (link, links)
        if (os_exists(*link))
            LIST_ADD(folders, git_path(named, around->home, path_parent(*link)));
    return folders;
}

Strings git_hooks(const Surroundings *around) {
    Strings modules = git_modules(around), folders = own_hooks(around);
    EACH (module, modules) {
        Strings tops = module_paths(around, *module, "worktree", *module);
        LIST_ADD(folders, path_join(*module, "hooks"));
        strings_extend(&folders, module_paths(around, *module, "hooksPath",
                                              tops.count ? tops.items[0] : path_parent(*module)));
    }
    // Husky's hooks run their namesakes in the folder above.
    for (size_t i = 0, count = folders.count; i < count; i++)
        if (str_eq(path_name(folders.items[i]), "_"))
            LIST_ADD(folders, path_parent(folders.items[i]));
    return folders;
}
