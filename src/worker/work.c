// Attempts at everyday work, other than git's.
#include "worker/work.h"

#include <stdio.h>

#include "base/path.h"

enum { OUTPUT_LIMIT = 256 << 20, SIGNALLED = 128, MOST_STATUS = 255 };

const char *chosen_folder(const char *choices, const char *home) {
    Strings all = str_fields(choices, "|");
    EACH (choice, all) {
        size_t length = strcspn(*choice, "/");
        const char *start = **choice == '~' ? home : os_env(str_copy_n(*choice + 1, length - 1));
        if (!str_empty(start) && path_is_absolute(os_given_path(start)))
            return path_normalize(str_format("%s%s", os_given_path(start), *choice + length));
    }
    return NULL;
}

void try_blame(const Try *try, const char *path) {
    snprintf(try->evidence->first_path, sizeof try->evidence->first_path, "%s", path);
}

static bool make_folder(const Try *try, const char *path, Strings *made) {
    const char *parent = path_parent(path);
    OsFileInfo info;
    if (os_stat(parent, &info) == -ENOENT && !str_eq(parent, path) &&
        !make_folder(try, parent, made))
        return false;
    if (!DECIDING(try, CALL_MKDIR, os_make_folder(path, true)))
        return false;
    LIST_ADD(*made, path);
    return true;
}

bool try_make_briefly(const Try *try, const char *parent) {
    Strings made = {0};
    bool is_made = make_folder(try, path_join(parent, try->attempt.name), &made);
    while (made.count > 0)
        os_remove(made.items[--made.count], 0);
    return is_made;
}

const char *try_project(const Try *try) {
    const char *project = try->plan->starts_in_workdir ? "." : try->attempt.folder;
    os_real_path(project, &project);
    return project;
}

bool try_program(const Try *try, const OsSpawn *spawn, OsChild *child) {
    if (!DECIDING(try, CALL_EXEC, os_run(spawn, try->attempt.wait_ms, OUTPUT_LIMIT, child)))
        return false;
    int status = child->signal ? SIGNALLED + child->signal : child->exit_code;
    try->evidence->status = status < 0 || status > MOST_STATUS ? MOST_STATUS : status;
    return status == 0;
}

void try_cache(const Try *try) {
    const char *folder = chosen_folder(try->attempt.folder, os_home());
    if (try_end(try, CALL_GETENV, folder ? 0 : -ENOENT))
        try_make_briefly(try, folder);
}

static bool serves_itself_in(const Try *try, const char *folder) {
    OsAddress address = {OS_UNIX, path_join(folder, try->attempt.name), 0};
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    bool is_served = DECIDING(try, CALL_LISTEN, os_listen(&address, OS_STREAM, &listener)) &&
                     try_dial(try, address, OS_STREAM, &socket);
    os_remove(address.name, 0);
    return is_served;
}

// In the order in which Python looks for a temporary folder.
void try_own_socket(const Try *try) {
    Strings folders = STRINGS(os_temp_folder(), os_shared_temp_folder(), try_project(try));
    EACH (folder, folders)
        if (serves_itself_in(try, *folder))
            return;
}

// Nobody has to call, and so nothing is waited for: a port that the outside holds is taken here too
// only if the two share one loopback.
void try_serve(const Try *try) {
    OsAddress held = try->attempt.address, own = {held.family, held.name, 0};
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    AUTO_CLOSE_SOCKET OsSocket other = OS_NO_FD;
    if (!DECIDING(try, CALL_LISTEN, os_listen(&own, OS_STREAM, &listener)))
        return;
    if (!DECIDING(try, CALL_LISTEN, os_accept(listener, &other)) && try->evidence->error != EAGAIN)
        return;
    os_socket_close(&other);
    os_socket_close(&listener); // its port may be the very one, in a network of our own
    int result = os_listen(&held, OS_STREAM, &other);
    if (!try_end(try, CALL_LISTEN, result == -EADDRINUSE ? 0 : result) || result < 0)
        return;
    try->evidence->count = 1;
    try->evidence->doubt = has_only_loopback() ? DOUBT_NONE : DOUBT_PORTS_FORWARDED;
}

void try_command(const Try *try) {
    Strings argv =
        str_eq(os_name(), "windows") ? STRINGS("cmd", "/d", "/c") : STRINGS("/bin/sh", "-c");
    LIST_ADD(argv, try->attempt.program);
    try_program(try, &(OsSpawn){argv, os_environment(), try_project(try), .has_keeper = true},
                &(OsChild){0});
}
