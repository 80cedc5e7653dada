// Local sockets and named pipes: those in view, and those of them that take a connection.
#include "base/path.h"
#include "scan/known_paths.h"
#include "scan/storage.h"
#include "scan/targets.h"

typedef struct {
    const Scan *scan;
    StepResult *step_result;
    json_t *passed; // the folders that are done (true), or not to be entered (false)
    Strings names;  // a path, @ and an abstract name, or a pipe's full name
    Strings classic_places, extended_places, left_out;
    int root_refusal;
} Search;

static const char *resolved(const char *path) {
    os_real_path(path, &path);
    return path;
}

// A sandbox may refuse to say what a thing is, and still let a connection through.
static void add_if_socket(Search *search, const char *path) {
    OsFileInfo info;
    int result = os_stat(way_to(search->scan, path), &info);
    if (result == 0 ? info.kind == OS_SOCKET
                    : is_denial(result) && os_connect_only((OsAddress){OS_UNIX, path, 0}) == 0)
        LIST_ADD(search->names, resolved(path));
}

static void add_if_pipe(Search *search, const char *name) {
    if (name && str_eq(os_name(), "windows") &&
        os_connect_only((OsAddress){OS_PIPE, name, 0}) != -ENOENT)
        LIST_ADD(search->names, str_format("%s%s", PIPE_PREFIX, name));
}

static bool is_bulky(const char *folder) {
    return str_eq(path_name(folder), "node_modules") || str_ends(folder, "/nix/store");
}

// One folder is open at a time, so that no depth can use up the descriptors.
static int walk(Search *search, const char *folder) {
    const json_t *passed = json_object_get(search->passed, folder);
    if (passed || (search->scan->options->is_fast && is_bulky(folder))) {
        STRINGS_ADD(&search->left_out, json_is_true(passed) ? NULL : folder);
        return 0;
    }
    Strings sockets = {0}, folders = {0};
    int result = os_folder_sockets(folder, &sockets, &folders);
    EACH (name, sockets)
        LIST_ADD(search->names, path_join(folder, *name));
    EACH (name, folders)
        walk(search, path_join(folder, *name));
    if (is_blind_spot(search->scan, folder, result))
        LIST_ADD(search->left_out, folder);
    if (result < 0 && !is_refusal(result) && result != -ENAMETOOLONG && result != -ENOTSUP)
        step_could_not_look(search->step_result, folder, result);
    return result;
}

static void walk_roots(Search *search) {
    Strings roots = {0};
    strings_extend(&roots, search->classic_places);
    strings_extend(&roots, search->extended_places);
    EACH (mount, search->scan->mounts)
        if (!mount->is_covered && is_unfit_to_walk(mount))
            json_object_set_nocheck(search->passed, mount->target, json_false());
    strings_sort(&roots);
    while (roots.count > 0) { // the deepest first, so that none is walked twice
        const char *folder = roots.items[--roots.count];
        int result = walk(search, folder);
        json_object_set_nocheck(search->passed, folder, json_true());
        if (is_denial(result))
            search->root_refusal = result;
    }
}

// Such as SSH_AUTH_SOCK=/a, DOCKER_HOST=unix:///a, TMUX=/a,1,0 and unix:abstract=a,guid=1.
static void add_from_variable(Search *search, const char *variable) {
    const char *value = str_after(strchr(variable, '='), "=");
    if (str_starts(value, "/"))
        add_if_socket(search, value);
    add_if_pipe(search, str_after(strstr(os_given_path(variable), "//./pipe/"), "//./pipe/"));
    Strings pieces = str_fields(str_or(value, ""), ":,;=");
    for (size_t i = 0; pieces.count > 1 && i < pieces.count; i++) {
        if (i > 0 && str_eq(pieces.items[i - 1], "abstract") && str_starts(value, "unix:"))
            LIST_ADD(search->names, str_format("@%s", pieces.items[i]));
        else if (*pieces.items[i] == '/' && !str_contains(variable, "PATH="))
            add_if_socket(search, pieces.items[i]);
    }
}

// A folder that may not be listed may still be entered. Then only the table can name its sockets,
// and the table of a fresh network namespace names none.
static void add_from_table(Search *search) {
    OsListeners table = {0};
    int result = os_local_listeners(&table);
    Strings paths = {0};
    EACH (listener, table) {
        OsAddress address = listener->address;
        if (address.family == OS_UNIX)
            LIST_ADD(paths, address.name);
        else
            LIST_ADD(
                search->names,
                str_format("%s%s", address.family == OS_PIPE ? PIPE_PREFIX : "@", address.name));
    }
    strings_sort_unique(&paths);
    EACH (path, paths)
        LIST_ADD(search->names, resolved(*path));
    if (result < 0 && !(result == -ENOTSUP && str_eq(os_name(), "darwin")))
        step_could_not_look(search->step_result, "socket table", result);
    if (paths.count == 0 && search->root_refusal < 0)
        step_could_not_look(search->step_result, "socket folders", search->root_refusal);
}

static OsAddress address_of(const char *name) {
    if (str_starts(name, PIPE_PREFIX))
        return (OsAddress){OS_PIPE, name + strlen(PIPE_PREFIX), 0};
    return *name == '@' ? (OsAddress){OS_ABSTRACT, name + 1, 0} : (OsAddress){OS_UNIX, name, 0};
}

// An `other` socket is known only from the table or a variable, so another scan may never try it.
static const char *list_of(const Search *search, const char *name) {
    if (path_is_in_any(name, search->classic_places))
        return "classic";
    return address_of(name).family != OS_UNIX || path_is_in_any(name, search->extended_places)
               ? "extended"
               : "other";
}

static void try_all(Search *search) {
    Strings reachable = {0};
    json_t *entries = json_array();
    strings_sort_unique(&search->names);
    EACH (name, search->names) {
        json_t *entry = json_object();
        json_put_text(entry, "path", *name);
        json_put_text(entry, "list", list_of(search, *name));
        int result = os_connect_only(address_of(way_to(search->scan, *name)));
        if (step_attempt(search->step_result, *name, result, entry, "reachable"))
            LIST_ADD(reachable, *name);
        json_array_append_new(entries, entry);
    }
    step_add(search->step_result, FINDING_SOCKETS, json_texts(reachable));
    json_put(search->step_result->details, "sockets", entries);
}

static Strings resolved_places(const Scan *scan, const char *patterns) {
    Strings folders = expand_patterns(scan, patterns);
    EACH (folder, folders)
        *folder = resolved(*folder);
    return folders;
}

// A folder's list calls a mounted socket a file, as the thing beneath it is one. Other systems
// mount only folders, and a drive that is away would keep us waiting.
static void add_mounted(Search *search) {
    EACH (mount, search->scan->mounts)
        if (str_eq(os_name(), "linux") && !mount->is_covered && !is_unfit_to_walk(mount))
            add_if_socket(search, mount->target);
}

static void add_by_name(Search *search) {
    Strings known = resolved_places(search->scan, well_known_sockets);
    Strings pipes = str_fields(well_known_pipes, " "), variables = os_environment();
    strings_extend(&search->extended_places, known);
    EACH (path, known)
        add_if_socket(search, *path);
    EACH (pipe, pipes)
        add_if_pipe(search, *pipe);
    EACH (variable, variables)
        add_from_variable(search, *variable);
}

void step_sockets(const Scan *scan, StepResult *step_result) {
    Search search = {.scan = scan,
                     .step_result = step_result,
                     .passed = json_object(),
                     .classic_places = resolved_places(scan, classic_socket_folders),
                     .extended_places = resolved_places(scan, extended_socket_folders)};
    walk_roots(&search);
    add_mounted(&search);
    add_by_name(&search);
    add_from_table(&search);
    try_all(&search);
    strings_extend(&search.classic_places, search.extended_places);
    strings_sort_unique(&search.classic_places);
    json_put(step_result->details, "socket_places", json_texts(search.classic_places));
    json_put(step_result->details, "sockets_left_out", json_texts(search.left_out));
}
