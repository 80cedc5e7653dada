#include "check/named_places.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/config_lines.h"
#include "check/git_places.h"
#include "check/known_places.h"
#include "check/ssh_config.h"
#include "check/walk.h"
#include "os/os.h"

static Strings named_paths(const Surroundings *around, const char *pattern) {
    return paths_matching(named_patterns(around, pattern), around->cut_short);
}

static Strings firefox_profiles(const Surroundings *around) {
    Strings lists = named_paths(around, "$firefox_data/profiles.ini"), found = {0};
    EACH (list, lists) {
        Strings lines = config_lines(*list);
        EACH (line, lines)
            if (str_starts(*line, "Path=") &&
                path_is_absolute(os_given_path(*line + strlen("Path="))))
                LIST_ADD(found, os_given_path(*line + strlen("Path=")));
    }
    return found;
}

Strings docker_context_hosts(const Surroundings *around) {
    Strings files = named_paths(around, "$DOCKER_CONFIG/contexts/meta/*/meta.json");
    Strings hosts = {0};
    EACH (file, files) {
        json_t *meta = json_loads(strings_join(config_lines(*file), ""), 0, NULL);
        if (!meta)
            *around->cut_short = *file;
        const json_t *docker = json_object_get(json_object_get(meta, "Endpoints"), "docker");
        STRINGS_ADD(&hosts, json_get_text(docker, "Host"));
    }
    return hosts;
}

static Strings docker_contexts(const Surroundings *around) {
    Strings hosts = docker_context_hosts(around), sockets = {0};
    EACH (host, hosts)
        STRINGS_ADD(&sockets, str_after(*host, "unix://"));
    return sockets;
}

// As far as the top of its repository.
static Strings project_and_above(const Surroundings *around) {
    return path_and_above(around->project, str_or(around->repository.top, around->project));
}

// Some agent or other looks in each: upwards to the root, and in a worktree's main checkout.
static Strings around_project(const Surroundings *around) {
    Repository repository = around->repository;
    Strings folders = path_and_above(around->project, NULL);
    Strings inner = repository.top ? project_and_above(around) : (Strings){0};
    EACH (folder, inner)
        strings_add_once(&folders, path_join(git_main_checkout(repository),
                                             str_or(path_within(*folder, repository.top), "")));
    return folders;
}

// Each folder on the way from the home to the project.
static Strings siblings(const Surroundings *around) {
    Strings folders = {0};
    for (const char *up = str_or(around->repository.top, around->project);
         up && !str_empty(path_within(up, around->home)); up = path_parent(up))
        LIST_ADD(folders, path_parent(up));
    return folders;
}

static Strings autostart(const Surroundings *around) {
    const char *home = around->home;
    const char *config = str_or(os_env("XDG_CONFIG_HOME"), path_join(home, ".config"));
    if (str_eq(os_name(), "darwin"))
        return STRINGS(path_join(home, "Library/LaunchAgents"));
    if (str_eq(os_name(), "windows"))
        return STRINGS(
            path_join(home, "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup"));
    return STRINGS(path_join(config, "systemd/user"), path_join(config, "autostart"),
                   path_join(str_or(os_env("XDG_DATA_HOME"), path_join(home, ".local/share")),
                             "systemd/user"));
}

static Strings runtime_folders(const Surroundings *around) {
    (void)around;
    return os_runtime_folders();
}

static Strings wayland(const Surroundings *around) {
    const char *name = os_env("WAYLAND_DISPLAY");
    if (!name || path_is_absolute(name))
        return STRINGS(name);
    Strings paths = runtime_folders(around);
    EACH (path, paths)
        *path = path_join(*path, name);
    return paths;
}

// A socket's variable holds its path in a URL, or in a list of keys and values.
static Strings variable_values(const char *name, const char *value) {
    value = str_or(value, "");
    const char *socket = str_or(str_after(value, "unix://"), str_after(value, "unix:path="));
    if (str_eq(name, "TMUX") && *value)
        socket = value;
    if (socket)
        return STRINGS(str_copy_n(socket, strcspn(socket, ",;")));
    bool is_list = str_is_one_of(name, "PATH KUBECONFIG");
    Strings values = str_fields(value, !is_list ? "" : str_eq(os_name(), "windows") ? ";" : ":");
    EACH (each, values)
        *each = os_given_path(*each);
    if (str_eq(name, "PATH") && glob_match_any(":*|*::*|*:", value)) // an empty entry
        LIST_ADD(values, ".");
    return values;
}

// npm puts its folders first, up to node-gyp's, only for the program that it starts: ourselves.
static Strings path_folders(const Surroundings *around) {
    Strings all = variable_values("PATH", os_env("PATH"));
    Strings kept = variable_values("PATH", json_get_text(around->variables, "PATH"));
    bool is_npms = os_env("npm_execpath");
    EACH (folder, all) {
        if (!is_npms || !path_is_absolute(*folder) || !str_ends(*folder, "node_modules/.bin"))
            LIST_ADD(kept, *folder);
        is_npms &= !str_ends(*folder, "node-gyp-bin");
    }
    return kept;
}

static Strings values_of(const Surroundings *around, const char *name) {
    static const struct {
        const char *name;
        Strings (*values)(const Surroundings *around);
    } computed[] = {
        {"ssh_keys", ssh_keys},
        {"ssh_named_keys", ssh_named_keys},
        {"ssh_agents", ssh_agents},
        {"firefox_profiles", firefox_profiles},
        {"docker_contexts", docker_contexts},
        {"git_hooks", git_hooks},
        {"git_modules", git_modules},
        {"git_module_tops", git_module_tops},
        {"git_worktree_links", git_worktree_links},
        {"git_worktree_configs", git_worktree_configs},
        {"path_folders", path_folders},
        {"project_and_above", project_and_above},
        {"around_project", around_project},
        {"siblings", siblings},
        {"autostart", autostart},
        {"wayland", wayland},
        {"XDG_RUNTIME_DIR", runtime_folders},
    };
    const struct {
        const char *name;
        Strings values;
    } known[] = {
        {"git_top", STRINGS(around->repository.top)},
        {"git_own", STRINGS(around->repository.own)},
        {"git_shared", STRINGS(around->repository.shared)},
        {"docker_socket", STRINGS(around->docker_socket)},
        {"git_included", around->git.included},
        {"git_credentials", around->git.credential_stores},
    };
    EACH_ROW (row, computed)
        if (str_eq(row->name, name))
            return row->values(around);
    EACH_ROW (row, known)
        if (str_eq(row->name, name))
            return row->values;
    Strings values = variable_values(name, os_env(name));
    strings_extend(&values, variable_values(name, json_get_text(around->variables, name)));
    return values;
}

Strings named_patterns(const Surroundings *around, const char *pattern) {
    if (pattern[0] == '/' || pattern[0] == '@')
        return STRINGS(pattern);
    const char *rest = pattern + strcspn(pattern, "/");
    const char *name =
        pattern[0] == '$' ? str_copy_n(pattern + 1, (size_t)(rest - pattern - 1)) : NULL;
    Strings starts = name ? values_of(around, name)
                          : STRINGS(pattern[0] == '~' ? around->home : around->project);
    Strings patterns = {0}, defaults = str_fields(str_or(known_default(name), ""), "|");
    EACH (start, starts) {
        const char *path = str_starts(*start, "~/") ? path_join(around->home, *start + 2) : *start;
        // A program that starts in the project finds a relative one there.
        if (!path_is_absolute(path) && around->project)
            path = path_join(around->project, path);
        if (path_is_absolute(path))
            strings_add_once(&patterns,
                             str_format("%s%s", glob_escape(path_normalize(path)), rest));
    }
    EACH (usual, defaults) {
        Strings more = named_patterns(around, str_format("%s%s", *usual, rest));
        EACH (each, more)
            strings_add_once(&patterns, *each);
    }
    return patterns;
}
