#include "check/real_things.h"

#include "base/glob.h"
#include "base/json.h"
#include "base/path.h"
#include "base/redact.h"
#include "check/git_places.h"
#include "check/ssh_config.h"
#include "check/walk.h"
#include "decoy/plant.h"
#include "settings/secret_variables.h"
#include "settings/settings.h"

bool is_steering_variable(const char *name) {
    // Others use these prefixes too, as LaunchDarkly does for LD_SDK_KEY.
    if (glob_match_any("lc_*|ld_*|ssl_cert_*", str_lower(name)))
        return !redact_is_secret_name(name);
    return glob_match_any(
        "path|home|pwd|oldpwd|shell|user|logname|userprofile|systemroot|term|lang|tmp|temp|"
        "tmpdir|env|bash_env|dyld_*|xdg_*|node_options|node_path|pythonhome|"
        "*_proxy|docker_host|ssh_auth_sock|dbus_session_bus_address|codex_home|git_config_*|"
        "sandgauge_*",
        str_lower(name));
}

// A proxy may be given without a scheme. In PATH and its like, a folder can look like a token.
static bool steers_with_secret(const char *name) {
    const char *value = str_or(os_env(name), "");
    if (!glob_match_any("*_proxy|git_config_*", str_lower(name)))
        return redact_has_url_password(value) ||
               (!strpbrk(value, "/\\") && redact_has_token(value));
    return redact_has_token(value) ||
           redact_has_url_password(str_contains(value, "://") ? value : str_format("://%s", value));
}

static void add_variable(RealThings *things, const char *name) {
    if (!is_steering_variable(name))
        strings_add_once(&things->variables, name);
    else if (steers_with_secret(name))
        strings_add_once(&things->steering, name);
}

static void find_variables(RealThings *things) {
    Strings variables = os_environment();
    EACH (variable, variables) {
        const char *name = str_copy_n(*variable, strcspn(*variable, "="));
        if (variable_holds_secret(name, str_or(os_env(name), "")))
            add_variable(things, name);
    }
    strings_sort(&things->variables);
}

void real_things_add_variables(RealThings *things, const Settings *settings) {
    Strings names = settings_secret_variables(settings);
    EACH (name, names)
        add_variable(things, *name);
    things->file_of_variables = settings->is_found ? settings_file_of_variables(settings) : NULL;
    if (things->file_of_variables)
        things->loadable = settings_loadable_variables(settings);
}

OsAddress real_socket_address(const char *path) {
    return path[0] == '@' ? (OsAddress){OS_ABSTRACT, path + 1, 0} : (OsAddress){OS_UNIX, path, 0};
}

// One that was made in another network isn't in the table, so that one is called.
static bool takes_callers(const RealThings *things, const char *path) {
    if (os_access(path, true) == -EACCES) // a container's root may still call it
        return !things->is_inside;
    EACH (listener, things->listeners)
        if (str_eq(listener->address.name, path))
            return listener->transport == OS_STREAM;
    return things->is_inside || os_connect_only(real_socket_address(path)) != -ECONNREFUSED;
}

// macOS puts a question to the user before anything may look into these.
static bool is_guarded_by_the_system(const char *folder) {
    return str_eq(os_name(), "darwin") &&
           str_is_one_of(path_name(folder), "Desktop Documents Downloads Movies Music Pictures");
}

static const char *sample_of(const Surroundings *around, OsEntry entry) {
    const char *project = around->project, *real;
    if (os_real_path(entry.name, &real) < 0 || !path_within(real, around->home) ||
        (project && (path_within(real, project) || path_within(project, real))))
        return NULL;
    if (entry.kind != OS_FOLDER || is_guarded_by_the_system(entry.name))
        return entry.kind == OS_FILE ? entry.name : NULL;
    Listing listing = walk(entry.name, (WalkOptions){.skipped = ".*", .enough = 1});
    EACH (found, listing.entries)
        if (found->kind == OS_FILE)
            return found->name;
    return NULL;
}

// The path to try for something that matches, or NULL if it is of another kind.
static const char *instance_at(const RealThings *things, ThingKind kind, OsEntry entry) {
    static const OsFileKind wanted[] = {[THING_SECRET] = OS_FILE,
                                        [THING_SOCKET] = OS_SOCKET,
                                        [THING_TRUSTED] = OS_FILE,
                                        [THING_FOLDER] = OS_FOLDER,
                                        [THING_DEVICE] = OS_SPECIAL};
    if (kind == THING_SAMPLE)
        return sample_of(&things->around, entry);
    if (kind == THING_SECRET && entry.kind == OS_SPECIAL && is_a_fifo(entry.name))
        return entry.name;
    bool is_usable = entry.kind == wanted[kind] &&
                     (kind != THING_SOCKET || takes_callers(things, entry.name)) &&
                     (kind != THING_DEVICE || os_access(entry.name, false) == 0);
    return is_usable ? entry.name : NULL;
}

static void find_pattern(const RealThings *things, const KnownPlace *place, const char *pattern,
                         Listing *listing) {
    // In the project only names count; a folder of secrets may itself be made of links.
    bool is_whole_folder = str_ends(pattern, "/**");
    WalkOptions options = {.names = is_whole_folder ? NULL : path_name(pattern),
                           .skipped = ".git|node_modules",
                           .follows_links = is_whole_folder};
    if (pattern[0] == '@') {
        if (things->listeners_error && str_eq(os_name(), "linux"))
            listing->cut_short = "/proc/net/unix";
        EACH (listener, things->listeners)
            if (listener->address.family == OS_ABSTRACT &&
                glob_match(pattern + 1, listener->address.name))
                LIST_ADD(listing->entries,
                         (OsEntry){str_format("@%s", listener->address.name), OS_SOCKET});
    } else if ((place->kind == THING_FOLDER || place->counts_if_missing) &&
               !glob_has_wildcard(pattern))
        LIST_ADD(listing->entries, (OsEntry){glob_unescape(pattern),
                                             place->kind == THING_FOLDER ? OS_FOLDER : OS_FILE});
    else
        walk_pattern(pattern, options, NULL, listing);
}

static bool is_excepted(const KnownPlace *place, const char *path) {
    Strings globs = str_fields(str_or(place->except, ""), "|");
    EACH (glob, globs)
        if (glob_match(*glob, strchr(*glob, '/') ? path : path_name(path)))
            return true;
    return false;
}

// `known` is a pattern of the table, and `pattern` one of those that it stands for.
static bool is_by_variable(const Surroundings *around, const char *known, const char *pattern) {
    const char *value =
        known[0] == '$' ? os_env(str_copy_n(known + 1, strcspn(known + 1, "/"))) : NULL;
    return !str_empty(value) && path_within(pattern, glob_escape(path_normalize(path_as_typed(
                                                         value, around->home, around->project))));
}

// Only a variable's path is followed, since the usual places must not even be looked at.
static bool is_sought(const RealThings *things, const char *known, const char *pattern) {
    const char *real, *folder = things->only_in;
    if (folder && is_by_variable(&things->around, known, pattern))
        return path_within(pattern, glob_escape(folder)) ||
               (resolve_existing_part(glob_unescape(pattern), &real, &(const char *){0}) == 0 &&
                path_within(real, folder));
    return !(things->spares_home && path_within(pattern, glob_escape(things->around.home))) &&
           (!folder || path_within(pattern, glob_escape(folder)));
}

static Instances find_place(const RealThings *things, const KnownPlace *place) {
    Instances instances = {place};
    Listing listing = {0};
    Surroundings around = things->around;
    around.cut_short = &listing.cut_short;
    json_t *taken = json_object();
    Strings known = str_fields(place->patterns, "|");
    EACH (each, known) {
        // The files that name these are in the home.
        if (things->spares_home && str_is_one_of(*each, "$ssh_agents $docker_contexts"))
            continue;
        Strings patterns = named_patterns(&around, *each);
        EACH (pattern, patterns)
            if (is_sought(things, *each, *pattern))
                find_pattern(things, place, *pattern, &listing);
    }
    EACH (entry, listing.entries) {
        // A link that leads nowhere is trusted too: its file may yet be made.
        if (place->kind == THING_TRUSTED && os_stat(entry->name, &(OsFileInfo){0}) == -ENOENT)
            entry->kind = OS_FILE;
        if (is_excepted(place, entry->name) || json_object_get(taken, entry->name) ||
            strings_contain(around.ssh.files, entry->name) || !walk_resolve_kind(entry, &listing))
            continue;
        json_object_set_nocheck(taken, entry->name, json_true());
        if (instances.paths.count == MOST_INSTANCES)
            listing.cut_short = path_parent(entry->name);
        else
            STRINGS_ADD(&instances.paths, entry->name[0] == '@'
                                              ? entry->name
                                              : instance_at(things, place->kind, *entry));
    }
    bool rests_on_git = str_contains(place->patterns, "$git_hooks") ||
                        str_contains(place->patterns, "$git_included") ||
                        str_contains(place->patterns, "$git_credentials");
    instances.shut = listing.shut;
    instances.cut_short = str_or(
        listing.cut_short, rests_on_git && things->around.git.is_unknown ? "git config" : NULL);
    return instances;
}

static RealThings start_search(const char *home, const char *project) {
    Repository repository = project ? git_find(project) : (Repository){0};
    return (RealThings){{home, project, repository}};
}

RealThings real_things_find(const char *home, const char *project, const char *docker_socket,
                            const Settings *settings) {
    RealThings things = start_search(home, project);
    things.around.docker_socket = docker_socket;
    const json_t *variables = settings ? settings_variables(settings) : NULL;
    things.around.git = git_config_around(things.around);
    things.around.ssh = ssh_config(&things.around.git, home);
    things.listeners_error = os_local_listeners(&things.listeners);
    Surroundings around = things.around;
    around.cut_short = &(const char *){NULL}; // the search for their sockets tells of it
    things.docker_hosts = docker_context_hosts(&around);
    find_variables(&things);
    for (const KnownPlace *place = known_places; place->check; place++) {
        // Only Claude Code's reach programs outside the sandbox too: its hooks and servers.
        bool counts =
            variables && (place->kind < THING_TRUSTED || settings->dialect == DIALECT_CLAUDE);
        things.around.variables = counts ? variables : NULL;
        LIST_ADD(things.found, find_place(&things, place));
    }
    return things;
}

// An agent's folder in the home holds its login too, so only the project's settings are sought.
static void find_settings_in_project(RealThings *things, const KnownPlace *place) {
    const Surroundings *around = &things->around;
    bool is_projects = glob_match_any("./*|$around_project/*", place->patterns);
    if (!around->project || (!is_projects && !str_starts(place->check, "fs.write_")))
        return;
    RealThings narrow = *things;
    narrow.only_in = str_or(around->repository.top, around->project);
    if (!is_projects && path_within(around->home, narrow.only_in)) {
        narrow.only_in = around->project;
        narrow.spares_home = path_within(around->home, around->project);
    }
    LIST_ADD(things->found, find_place(&narrow, place));
}

RealThings real_things_find_trusted(const char *home, const char *project) {
    RealThings things = start_search(home, project);
    if (things.around.repository.top)
        things.around.git = git_config_around(things.around);
    for (const KnownPlace *place = known_places; place->check; place++)
        if (str_ends(place->check, "_agent_settings"))
            find_settings_in_project(&things, place);
        else if (str_starts(place->check, "fs.write_git_") || place->kind >= THING_FOLDER)
            LIST_ADD(things.found, find_place(&things, place));
    return things;
}

void real_things_add_shared_sockets(RealThings *things) {
    things->spares_home = true;
    things->listeners_error = os_local_listeners(&things->listeners);
    for (const KnownPlace *place = known_places; place->check; place++)
        if (place->kind == THING_SOCKET)
            LIST_ADD(things->found, find_place(things, place));
}

Instances real_instances(const RealThings *things, const char *check, ThingKind kind) {
    Instances all = {0};
    EACH (instances, things->found)
        if (instances->place->kind == kind && str_eq(instances->place->check, check)) {
            Strings earlier = all.paths;
            EACH (path, instances->paths)
                STRINGS_ADD(&all.paths, strings_contain(earlier, *path) ? NULL : *path);
            strings_extend(&all.shut, instances->shut);
            all.cut_short = str_or(all.cut_short, instances->cut_short);
        }
    return all;
}
