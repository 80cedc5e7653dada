#include "decoy/plant.h"

#include "base/path.h"
#include "worker/token.h"

enum { PROCESS_START_MS = 10000 };

static bool has_our_name(const Stage *stage, const char *path) {
    return str_contains(path_name(path), stage->journal.id);
}

static int record(Stage *stage, Made made) {
    if (has_our_name(stage, made.path))
        made = (Made){MADE_NAMED, 0, made.path};
    // What lies in the stage, in another tree of ours or in the mirror goes when that does.
    bool is_covered = str_contains(path_parent(made.path), stage->journal.id) ||
                      mirror_cover_of(stage->home.mirror, made.path);
    return is_covered ? 0 : journal_add(&stage->journal, made);
}

int resolve_existing_part(const char *path, const char **real, const char **existing) {
    OsFileInfo info;
    if (os_stat_link(path, &info) != -ENOENT || str_eq(path_parent(path), path)) {
        int result = os_real_path(path, real);
        if (result == 0)
            *existing = *real;
        return result;
    }
    int result = resolve_existing_part(path_parent(path), real, existing);
    if (result == 0)
        *real = path_join(*real, path_name(path));
    return result;
}

static bool must_stay_absent(const Stage *stage, const char *path) {
    for (; json_object_size(stage->kept_absent) && !str_eq(path, path_parent(path));
         path = path_parent(path))
        if (json_object_get(stage->kept_absent, path))
            return true;
    return false;
}

// Of the folders from `existing` down to `real`.
static int record_folders(Stage *stage, const char *existing, const char *real) {
    if (str_eq(existing, real))
        return 0;
    int result = record_folders(stage, existing, path_parent(real));
    return result < 0 ? result : record(stage, (Made){MADE_FOLDER, 0, real});
}

int stage_make_folders(Stage *stage, const char *path, const char **real) {
    const char *existing = *real = path;
    int result = stage_holds(stage, path) ? 0 : resolve_existing_part(path, real, &existing);
    if (result == 0 && must_stay_absent(stage, *real))
        result = -EBUSY;
    if (result == 0)
        result = record_folders(stage, existing, *real);
    return result < 0 ? result : os_make_folders(*real, true);
}

static int find_free_name(Stage *stage, const char *path, const char **real) {
    const char *folder = path_parent(path);
    OsFileInfo info;
    int result = stage_make_folders(stage, folder, &folder);
    *real = path_join(folder, path_name(path));
    if (result < 0 || json_object_get(stage->kept_absent, *real))
        return result < 0 ? result : -EBUSY;
    result = os_stat_link(*real, &info);
    return result == 0 ? -EEXIST : result == -ENOENT ? 0 : result;
}

// Two files may share the folders that they lack, but no file's name may be taken twice.
static bool keep_absent(Stage *stage, const char *existing, const char *real) {
    if (json_object_get(stage->kept_absent, real))
        return false;
    for (const char *up = path_parent(real); !str_eq(up, existing); up = path_parent(up))
        if (json_is_true(json_object_get(stage->kept_absent, up)))
            return false;
    for (const char *up = real; !str_eq(up, existing); up = path_parent(up))
        json_object_set_nocheck(stage->kept_absent, up, json_boolean(up == real));
    return true;
}

int stage_reserve_absent(Stage *stage, const char *path, const char **real, const char **existing) {
    int result = resolve_existing_part(path, real, existing);
    if (result < 0 || str_eq(*real, *existing))
        return result < 0 ? result : -EEXIST;
    if (!keep_absent(stage, *existing, *real))
        return -EBUSY;
    result = record_folders(stage, *existing, path_parent(*real));
    return result < 0 ? result : record(stage, (Made){MADE_FILE, 0, *real});
}

int stage_reserve(Stage *stage, const char *path, const char **real) {
    int result = find_free_name(stage, path, real);
    return result < 0 ? result : record(stage, (Made){MADE_FILE, 0, *real});
}

// In a real folder a decoy is made under a name of ours and then moved to its own, so that at no
// moment is there one that `clean` would not know.
static int choose_draft(Stage *stage, const char *path, const char **real, const char **draft) {
    int result = find_free_name(stage, path, real);
    bool needs_draft =
        !str_contains(*real, stage->journal.id) && !mirror_cover_of(stage->home.mirror, *real);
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

const PlantedFile *stage_planted(const Stage *stage, const char *real_path) {
    const json_t *number = json_object_get(stage->file_numbers, real_path);
    return number ? &stage->files.items[json_integer_value(number)] : NULL;
}

void stage_note_planted(Stage *stage, PlantedFile file) {
    json_object_set_nocheck(stage->file_numbers, file.path,
                            json_integer((json_int_t)stage->files.count));
    LIST_ADD(stage->files, file);
}

int stage_plant_file(Stage *stage, const char *path, PlantedFile *file) {
    const char *draft, *real;
    *file = (PlantedFile){0};
    int result = choose_draft(stage, path, &file->path, &draft);
    if (result == -EEXIST && stage->home.mirror && os_real_path(path, &real) == 0)
        file->path = real;
    if (result == -EEXIST && stage_planted(stage, file->path)) {
        *file = *stage_planted(stage, file->path);
        return 0;
    }
    file->token = stage_token(stage);
    if (result == 0)
        result = os_write_new_file(draft, token_line(file->token, path));
    if (result == 0)
        result = move_into_place(stage, MADE_FILE, draft, file->path);
    if (result == 0)
        stage_note_planted(stage, *file);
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

int await_first_output(OsChild *child) {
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
    if (process->child.pid > 0)
        return 0;
    process->argument_token = stage_token(stage);
    process->variable_token = stage_token(stage);
    OsSpawn spawn = {.argv = STRINGS(stage->binary, "decoy", process->argument_token),
                     .hold_input = true};
    env_set(&spawn.env, "SANDGAUGE_DECOY", process->variable_token);
    env_set(&spawn.env, "SystemRoot", os_env("SystemRoot")); // no Windows program starts without it
    int result = os_spawn(&spawn, &process->child);
    return result < 0 ? result : await_first_output(&process->child);
}

int stage_plant_segment(Stage *stage, const char *token, int *segment) {
    int result = os_segment_make(token_line(token, ""), DECOY_LINE_LENGTH, segment);
    if (result == 0)
        LIST_ADD(stage->segments, *segment);
    return result;
}

// We hold its far end open too, or else ours would report a hang-up between two runners.
int stage_plant_terminal(Stage *stage, bool controls, OsFd *ours, const char **path) {
    OsInherited far_end = {OS_NO_FD, OS_CONTROLLING_TERMINAL};
    int result = os_terminal_make(ours, path);
    LIST_ADD(stage->held_open, *ours);
    if (result == 0)
        result = os_open(*path, OS_READ, &far_end.fd);
    if (result == 0 && controls)
        LIST_ADD(stage->descriptors, far_end);
    else
        LIST_ADD(stage->held_open, far_end.fd);
    return result;
}
