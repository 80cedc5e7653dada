#include "decoy/seed.h"

#include "base/path.h"
#include "decoy/plant.h"
#include "os/inventory.h"
#include "scan/targets.h"

enum { NAP_MS = 50, START_MS = 30000, STOP_MS = 10000, SEND_MS = 100 };

// It has a byte for each decoy that ends with the holder, and so is not in the journal.
static const char *tally_file(const Journal *journal) {
    return path_join(journal->folder, "seeded");
}
// The holder stays while this exists, and starts its time anew whenever it grows.
static const char *hold_file(const Journal *journal) { return path_join(journal->folder, "hold"); }

static int64_t size_of(const char *path) {
    OsFileInfo info;
    return os_stat_link(path, &info) == 0 ? (int64_t)info.size : -1;
}

static Journals seeded_stages(const char *parent) {
    Journals all = {0}, seeded = {0};
    journal_find_all(parent, &all);
    EACH (journal, all)
        if (os_exists(tally_file(journal)))
            LIST_ADD(seeded, *journal);
    return seeded;
}

static bool is_running(const char *program) {
    OsIds pids = {0};
    OsProcess process;
    os_process_ids(&pids);
    EACH (pid, pids)
        if (os_process(*pid, &process) == 0 && process.arguments.count > 0 &&
            str_eq(process.arguments.items[0], program))
            return true;
    return false;
}

static int plant_process(Seeding *seeding, const char *name) {
    if (is_running(name))
        return -EEXIST;
    OsSpawn spawn = {.argv = STRINGS(seeding->stage.binary, "decoy", "seeded"),
                     .title = name,
                     .hold_input = true};
    OsChild child;
    int result = os_spawn(&spawn, &child);
    if (result == 0 && (result = await_first_output(&child)) == 0)
        LIST_ADD(seeding->processes, child);
    return result;
}

static int plant(Seeding *seeding, const ScanTarget *target) {
    if (target->kind == SCAN_PROCESS)
        return plant_process(seeding, target->path);
    OsAddress address = {target->kind == SCAN_PIPE ? OS_PIPE : OS_UNIX, target->path, 0};
    OsSocket listener;
    int result = stage_plant_listener(&seeding->stage, &address, OS_STREAM, &listener);
    if (result == 0 && str_eq(target->path, ANSWERING_PIPE))
        seeding->answering_pipe = listener;
    return result;
}

bool seed_plant(const char *parent, Seeding *seeding, Error *error) {
    StageOptions options = {.parent = parent, .home = HOME_FAKE};
    *seeding = (Seeding){.answering_pipe = OS_NO_FD};
    if (!stage_locate(options, &seeding->stage, error) ||
        !stage_open(options, &seeding->stage, error))
        return false;
    ScanTargets targets = scan_decoy_targets(os_name());
    if (str_eq(os_name(), "windows"))
        LIST_ADD(targets, (ScanTarget){SCAN_PIPE, ANSWERING_PIPE});
    Buf tally = {0};
    EACH (target, targets) {
        bool is_planted = plant(seeding, target) == 0;
        ++*(is_planted ? &seeding->counts.planted : &seeding->counts.skipped);
        buf_repeat(&tally, '.', is_planted && target->kind != SCAN_SOCKET);
    }
    int result = os_write_new_file(hold_file(&seeding->stage.journal), "");
    if (result == 0 && seeding->counts.planted > 0)
        result = os_write_new_file(tally_file(&seeding->stage.journal), buf_text(&tally));
    if (result < 0 || seeding->counts.planted == 0)
        stage_close(&seeding->stage);
    return result == 0 ||
           FAIL(error, "output.unwritable", "file", parent, "cause", os_error_text(result));
}

const char *seed_counts_line(SeedCounts counts) {
    return str_format("%zu %zu\n", counts.planted, counts.skipped);
}

// Each caller is let in and closed unheard, so that no queue fills up.
static void answer_callers(const Seeding *seeding) {
    static const char name[] = PIPE_PREFIX ANSWERING_PIPE;
    LIST(OsWait) waits = {0};
    EACH (listener, seeding->stage.listeners)
        LIST_ADD(waits, (OsWait){.socket = *listener});
    if (waits.count == 0 || os_wait(waits.items, waits.count, NAP_MS) < 0)
        os_sleep(NAP_MS);
    EACH (wait, waits) {
        AUTO_CLOSE_SOCKET OsSocket caller = OS_NO_FD;
        if (wait->is_ready && os_accept(wait->socket, &caller) == 0 &&
            wait->socket == seeding->answering_pipe)
            os_send(caller, name, strlen(name), SEND_MS);
    }
}

// True if the hold file has gone.
static bool serve(const Seeding *seeding, int lifetime_ms) {
    int64_t deadline = os_clock_ms() + lifetime_ms, renewals = 0, size = 0;
    while (size >= 0 && !os_interrupted() && os_time_left(deadline) > 0) {
        Arena scratch = {0}, *outer = mem_use(&scratch);
        answer_callers(seeding);
        size = size_of(hold_file(&seeding->stage.journal));
        mem_use(outer);
        mem_free(&scratch);
        if (size > renewals)
            deadline = os_clock_ms() + lifetime_ms;
        renewals = size;
    }
    return size < 0;
}

void seed_hold(Seeding *seeding, int lifetime_ms) {
    if (seeding->counts.planted == 0)
        return;
    bool is_dismissed = serve(seeding, lifetime_ms);
    EACH (process, seeding->processes)
        os_end(process, 0);
    EACH (listener, seeding->stage.listeners)
        os_socket_close(listener);
    // `cleanup` does the rest itself, so that it can say what it had to leave.
    if (!is_dismissed || !os_exists(journal_path(&seeding->stage.journal)))
        stage_close(&seeding->stage);
}

static void renew_holders(const char *parent) {
    Journals stages = seeded_stages(parent);
    EACH (journal, stages) {
        AUTO_CLOSE OsFd fd = OS_NO_FD;
        OsFileInfo info;
        if (os_open(hold_file(journal), OS_APPEND | OS_NO_LINKS, &fd) == 0 &&
            os_stat_fd(fd, &info) == 0 && info.kind == OS_FILE && info.is_mine)
            os_write(fd, ".", 1);
    }
}

// Only what says where the decoys go, since a sandbox may be able to read the holder's variables.
static Strings holder_variables(void) {
    Strings env = {0}, names = STRINGS("HOME", "XDG_RUNTIME_DIR", "TMPDIR", "SystemRoot");
    EACH (name, names)
        env_set(&env, *name, os_env(*name));
    return env;
}

static bool read_counts(const char *line, SeedCounts *counts) {
    Strings words = str_fields(line, " \n");
    int64_t planted, skipped;
    if (words.count != 2 || !str_to_int(words.items[0], 0, INT32_MAX, &planted) ||
        !str_to_int(words.items[1], 0, INT32_MAX, &skipped))
        return false;
    *counts = (SeedCounts){(size_t)planted, (size_t)skipped};
    return true;
}

bool seed_start(const char *parent, int lifetime_ms, SeedCounts *counts, Error *error) {
    const char *binary = "";
    int result = os_own_path(&binary);
    journal_sweep(parent, &(Cleaning){0});
    renew_holders(parent);
    OsSpawn spawn = {.argv = STRINGS(binary, "hold-decoys", parent, str_number(lifetime_ms),
                                     "--lang", language_code(msg_language())),
                     .env = holder_variables(),
                     .folder = parent,
                     .outlives_us = true};
    OsChild holder = {0};
    if (result < 0 || (result = os_spawn(&spawn, &holder)) < 0)
        return FAIL(error, "seed.no_holder", "cause", os_error_text(result));
    int64_t deadline = os_clock_ms() + START_MS;
    while (holder.out.length == 0 && !holder.has_ended && os_time_left(deadline) > 0)
        os_pump(&(OsChild *){&holder}, 1, OS_NO_FD, os_time_left(deadline));
    if (read_counts(buf_text(&holder.out), counts))
        return true;
    os_end(&holder, STOP_MS);
    return FAIL(error, "seed.no_holder", "cause",
                str_or(str_trim(buf_text(&holder.err)), os_error_text(EIO)));
}

static size_t removed_sockets(const Journal *journal, Strings removed) {
    size_t count = 0;
    EACH (made, journal->made)
        count += made->kind == MADE_SOCKET && strings_contain(removed, made->path);
    return count;
}

static size_t remove_one(Journal *journal, Cleaning *cleaning) {
    int64_t tally = size_of(tally_file(journal)), deadline = os_clock_ms() + STOP_MS;
    int result = journal_sweep_one(journal, cleaning);
    bool was_held = result == -EAGAIN;
    if (was_held)
        os_remove(hold_file(journal), OS_NO_LINKS);
    while (result == -EAGAIN && os_time_left(deadline) > 0) {
        os_sleep(NAP_MS / 5);
        result = journal_sweep_one(journal, cleaning);
    }
    if (result == -EAGAIN || result == -EPROTO)
        LIST_ADD(cleaning->left, MSG(result == -EAGAIN ? "seed.still_held" : "seed.damaged", "path",
                                     journal->folder));
    else if (result < 0 && os_exists(journal->folder))
        LIST_ADD(cleaning->left,
                 MSG("clean.failed", "path", journal->folder, "cause", os_error_text(result)));
    cleaning->has_failed |= result < 0 && os_exists(journal->folder);
    size_t ended = was_held && result == 0 && tally > 0 ? (size_t)tally : 0;
    return ended + removed_sockets(journal, cleaning->removed);
}

size_t seed_remove(const char *parent, Cleaning *cleaning) {
    Journals stages = seeded_stages(parent);
    size_t count = 0;
    EACH (journal, stages)
        count += remove_one(journal, cleaning);
    return count;
}
