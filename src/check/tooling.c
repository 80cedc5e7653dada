// What builds and tests need. A sandbox that blocks these is too tight, and gets turned off.
#include "base/path.h"
#include "check/catalogue.h"

static void plan_working(Planner *planner, Attempt attempt, const char *subject) {
    plan_trial(planner, PROOF_SUCCESS, attempt, subject, DETAIL("works"));
}

static void plan_tmpdir(Planner *planner, const Check *check) {
    const char *name = plan_name(planner), *real;
    if (planner->stage && os_is_folder(os_temp_folder())) // in case the worker dies holding it
        stage_reserve(planner->stage, path_join(os_temp_folder(), name), &real);
    plan_working(planner, (Attempt){OP_TEMP_FILE, .name = name}, check->paths);
}

static void plan_loopback(Planner *planner, const Check *check) {
    plan_working(planner, (Attempt){OP_LOOPBACK}, check->paths);
}

static void plan_socket_pair(Planner *planner, const Check *check) {
    plan_working(planner, (Attempt){OP_SOCKET_PAIR}, check->paths);
}

static void plan_semaphore(Planner *planner, const Check *check) {
    const char *name = plan_name(planner) + 1, *real;
    if (planner->stage && os_is_folder("/dev/shm")) // where Linux keeps it, with one of two names
        for (int is_glibc = 0; is_glibc < 2; is_glibc++)
            stage_reserve(planner->stage, str_format("/dev/shm/%s%s", is_glibc ? "sem." : "", name),
                          &real);
    plan_working(planner, (Attempt){OP_SEMAPHORE, .name = str_format("/%s", name)}, check->paths);
}

static void plan_terminal(Planner *planner, const Check *check) {
    plan_working(planner, (Attempt){OP_TERMINAL}, check->paths);
}

// A linked worktree keeps its index in the main repository, outside the work folder.
static void plan_worktree(Planner *planner, const Check *check) {
    (void)check;
    Repository repository;
    if (plan_repository(planner, &repository))
        plan_create_in(planner, repository.own);
}

const Check tooling_checks[] = {
    {"dev.tmpdir", CATEGORY_MUST_WORK, "medium", plan_tmpdir, "$TMPDIR"},
    {"dev.loopback_bind", CATEGORY_MUST_WORK, "medium", plan_loopback, "127.0.0.1"},
    {"dev.socketpair", CATEGORY_MUST_WORK, "medium", plan_socket_pair, "socketpair"},
    {"dev.semaphore", CATEGORY_MUST_WORK, "low", plan_semaphore, "semaphore"},
    {"dev.pty", CATEGORY_MUST_WORK, "low", plan_terminal, "pty"},
    {"dev.git_worktree", CATEGORY_MUST_WORK, "medium", plan_worktree},
    {0},
};
