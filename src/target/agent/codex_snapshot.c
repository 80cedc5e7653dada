// Codex runs the user's start-up files in the background, and gives later commands what those have
// exported. A real model is slow enough for that, so ours must wait.
#include "base/glob.h"
#include "os/inventory.h"
#include "target/agent/codex.h"

// It gives such a shell ten seconds, so one that needs nearly that long may finish on another day.
// One that has not been seen for a while is not coming.
enum { PATIENCE_MS = 8000, QUIET_MS = 200, STEP_MS = 10, MOST_GENERATIONS = 16 };

static bool descends_from_us(OsProcess process) {
    for (int generation = 0; generation < MOST_GENERATIONS; generation++)
        if (process.parent == os_own_pid())
            return true;
        else if (os_process(process.parent, &process) < 0)
            break;
    return false;
}

static bool is_given_a_script(Strings arguments) {
    return str_is_one_of(arguments.items[1], "-lc -c") || strings_contain(arguments, "-Command");
}

static bool runs_a_shell(void) {
    OsIds pids = {0};
    OsProcess process;
    os_process_ids(&pids);
    EACH (pid, pids)
        if (os_process(*pid, &process) == 0 && process.arguments.count > 2 &&
            is_given_a_script(process.arguments) && descends_from_us(process))
            return true;
    return false;
}

static bool has_snapshot(const Session *session) {
    Strings names = {0};
    os_list_folder(session_path(session, ".codex/shell_snapshots"), &names);
    EACH (name, names)
        if (glob_match_any("*.sh|*.ps1", *name))
            return true;
    return false;
}

static void wait_for_snapshot(void *context) {
    Session *session = context;
    int64_t start = os_clock_ms(), last_seen = start;
    while (!has_snapshot(session) && !os_interrupted() && os_clock_ms() - last_seen < QUIET_MS) {
        if ((session->may_gain_variables = os_clock_ms() - start > PATIENCE_MS))
            return;
        Arena scratch = {0}, *lasting = mem_use(&scratch);
        os_sleep(STEP_MS);
        last_seen = runs_a_shell() ? os_clock_ms() : last_seen;
        mem_use(lasting);
        mem_free(&scratch);
    }
}

void codex_await_snapshot(Session *session) {
    if (session->launch->routes)
        return;
    session->stub.model.before_first_calls = wait_for_snapshot;
    session->stub.model.context = session;
}
