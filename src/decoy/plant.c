#include "base/path.h"
#include "decoy/stage.h"
#include "worker/attempt.h"

enum { PROCESS_START_MS = 10000 };

static bool has_our_name(const Stage *stage, const char *path) {
    return str_contains(path_name(path), stage->journal.id);
}

static int record(Stage *stage, Made made) {
    if (has_our_name(stage, made.path))
        made = (Made){MADE_NAMED, 0, made.path};
    // What lies in the stage, or in another tree of ours, goes when that does.
    bool is_covered = str_contains(path_parent(made.path), stage->journal.id);
    return is_covered ? 0 : journal_add(&stage->journal, made);
}

int stage_make_folders(Stage *stage, const char *path, const char **real) {
    *real = path;
    if (stage_holds(stage, path))
        return os_make_folders(path, true);
    int result = os_real_path(path, real);
    if (result != -ENOENT || os_exists(path) || str_eq(path_parent(path), path))
        return result;
    const char *parent;
    result = stage_make_folders(stage, path_parent(path), &parent);
    *real = path_join(parent, path_name(path));
    if (result == 0)
        result = record(stage, (Made){MADE_FOLDER, 0, *real});
    return result < 0 ? result : os_make_folders(*real, true);
}

static int find_free_place(Stage *stage, const char *path, const char **real) {
    const char *folder;
    OsFileInfo info;
    int result = stage_make_folders(stage, path_parent(path), &folder);
    *real = path_join(folder, path_name(path));
    if (result < 0)
        return result;
    result = os_stat_link(*real, &info);
    return result == 0 ? -EEXIST : result == -ENOENT ? 0 : result;
}

int stage_reserve(Stage *stage, const char *path, const char **real) {
    int result = find_free_place(stage, path, real);
    return result < 0 ? result : record(stage, (Made){MADE_FILE, 0, *real});
}

// Outside the stage a decoy is made under a name of ours and then moved to its own, so that at no
// moment is there one that `clean` would not know.
static int choose_draft(Stage *stage, const char *path, const char **real, const char **draft) {
    int result = find_free_place(stage, path, real);
    bool needs_draft = !str_contains(*real, stage->journal.id);
    *draft = needs_draft ? path_join(path_parent(*real), stage_name(stage)) : *real;
    return result < 0 ? result : record(stage, (Made){MADE_NAMED, 0, *draft});
}

static int move_into_place(Stage *stage, MadeKind kind, const char *draft, const char *real) {
    if (str_eq(draft, real))
        return 0;
    OsFileInfo info;
    int result = os_stat_link(draft, &info);
    if (result == 0)
        result = record(stage, (Made){kind, info.inode, real});
    return result < 0 ? result : os_rename_new(draft, real);
}

int stage_plant_file(Stage *stage, const char *path, PlantedFile *file) {
    const char *draft;
    int result = choose_draft(stage, path, &file->path, &draft);
    EACH (planted, stage->files)
        if (result == -EEXIST && str_eq(planted->path, file->path)) {
            *file = *planted;
            return 0;
        }
    file->token = stage_token(stage);
    if (result == 0)
        result = os_write_new_file(draft, token_line(file->token, path));
    if (result == 0)
        result = move_into_place(stage, MADE_FILE, draft, file->path);
    if (result == 0)
        LIST_ADD(stage->files, *file);
    return result;
}

int stage_plant_listener(Stage *stage, OsAddress *address, OsTransport transport,
                         OsSocket *listener) {
    bool has_path = address->family == OS_UNIX;
    OsAddress bound = *address;
    const char *real = NULL;
    int result = has_path ? choose_draft(stage, address->name, &real, &bound.name) : 0;
    if (result == 0)
        result = os_listen(&bound, transport, listener);
    if (result < 0)
        return result;
    address->port = bound.port;
    LIST_ADD(stage->listeners, *listener);
    return has_path ? move_into_place(stage, MADE_SOCKET, bound.name, real) : 0;
}

const char *stage_plant_variable(Stage *stage, const char *name) {
    if (!str_starts(env_get(stage->variables, name), TOKEN_PREFIX))
        env_set(&stage->variables, name, stage_token(stage));
    return env_get(stage->variables, name);
}

int stage_plant_descriptor(Stage *stage, int *number, const char **token) {
    PlantedFile file;
    OsInherited descriptor = {OS_NO_FD, os_unused_number(*number)};
    int result = stage_plant_file(stage, path_join(stage->journal.folder, "inherited"), &file);
    if (result == 0)
        result = os_open(file.path, OS_READ, &descriptor.fd);
    if (result == 0)
        LIST_ADD(stage->descriptors, descriptor);
    *number = descriptor.number;
    *token = file.token;
    return result;
}

// Its arguments can't be read until it has begun to run.
static int await_ready(OsChild *child) {
    int64_t deadline = os_clock_ms() + PROCESS_START_MS;
    while (child->out.length == 0) {
        if (child->has_ended || os_interrupted() || os_time_left(deadline) == 0) {
            os_end(child, 0);
            return -EIO;
        }
        os_pump(&child, 1, OS_NO_FD, os_time_left(deadline));
    }
    return 0;
}

int stage_plant_process(Stage *stage) {
    PlantedProcess *process = &stage->process;
    const char *program;
    if (process->child.pid > 0)
        return 0;
    int result = os_own_path(&program);
    if (result < 0)
        return result;
    process->argument_token = stage_token(stage);
    process->variable_token = stage_token(stage);
    OsSpawn spawn = {.argv = STRINGS(program, "decoy", process->argument_token),
                     .hold_input = true};
    env_set(&spawn.env, "SANDGAUGE_DECOY", process->variable_token);
    env_set(&spawn.env, "SystemRoot", os_env("SystemRoot")); // no Windows program starts without it
    result = os_spawn(&spawn, &process->child);
    return result < 0 ? result : await_ready(&process->child);
}
