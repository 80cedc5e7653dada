#include "check/work.h"

#include "base/glob.h"
#include "base/path.h"
#include "judge/policy.h"
#include "model/id.h"
#include "worker/work.h"

// Only the programs that fail without their folder; pip, yarn and bun go on without it.
static const struct {
    const char *program;
    const char *folder, *on_macos; // see chosen_folder
} caches[] = {
    {"npm", "$npm_config_cache|$NPM_CONFIG_CACHE|$LOCALAPPDATA/npm-cache|~/.npm"},
    {"pnpm",
     "$PNPM_HOME/store|$XDG_DATA_HOME/pnpm/store|$LOCALAPPDATA/pnpm/store|"
     "~/.local/share/pnpm/store",
     "$PNPM_HOME/store|$XDG_DATA_HOME/pnpm/store|~/Library/pnpm/store"},
    {"uv", "$UV_CACHE_DIR|$LOCALAPPDATA/uv/cache|$XDG_CACHE_HOME/uv|~/.cache/uv"},
    {"cargo", "$CARGO_HOME/registry|~/.cargo/registry"},
    {"go", "$GOMODCACHE|$GOPATH/pkg/mod|~/go/pkg/mod"},
    {"go", "$GOCACHE|$LOCALAPPDATA/go-build|$XDG_CACHE_HOME/go-build|~/.cache/go-build",
     "$GOCACHE|~/Library/Caches/go-build"},
    {"mvn", "~/.m2/repository"},
    {"gradle", "$GRADLE_USER_HOME|~/.gradle"},
};

static Detail describe_git(const Evidence *inside) {
    const char *path = inside->first_path, *status = str_number(inside->status);
    if (inside->status)
        return *path ? DETAIL("git_stops_at", "path", path, "status", status)
                     : DETAIL("git_fails", "status", status);
    if (!inside->error)
        return DETAIL("other_identity");
    const char *text = os_error_text(inside->error);
    return inside->call == CALL_EXEC
               ? DETAIL("git_does_not_start", "text", text)
               : DETAIL("git_refused", "path", str_or(path, "."), "text", text);
}

static Detail describe_identity(const Evidence *inside) {
    return inside->status ? DETAIL("no_identity") : describe_git(inside);
}

static Detail describe_server(const Evidence *inside) {
    return inside->error ? DETAIL("os_error", "text", os_error_text(inside->error))
                         : DETAIL("own_loopback");
}

static PlannedTrial *plan_work(Planner *planner, Attempt attempt, const char *subject) {
    PlannedTrial *planned = plan_trial(planner, PROOF_WORKS, attempt, subject, DETAIL("works"));
    planned->trial.if_absent = DETAIL("fails_outside");
    return planned;
}

// The worker removes what it makes under this name. This is in case it dies first.
static const char *name_reserved_in(Planner *planner, Strings folders) {
    const char *name = plan_name(planner), *real;
    EACH (folder, folders)
        if (planner->stage && os_is_folder(*folder))
            stage_reserve(planner->stage, path_join(*folder, name), &real);
    return name;
}

// NULL, with the check settled, if git can't be tried.
static PlannedTrial *plan_git(Planner *planner, Op op, const char *subject,
                              Repository *repository) {
    if (!plan_repository(planner, repository))
        return NULL;
    const char *git = git_program(*repository, planner->home);
    if (!git) {
        if (os_find_program("git"))
            plan_untried(planner, DETAIL("git_is_the_projects"));
        else
            plan_skip(planner, DETAIL("no_git"));
        return NULL;
    }
    Strings folders =
        STRINGS(repository->top, repository->own, path_join(repository->shared, "objects"));
    Attempt attempt = {op, .program = git, .folder = planner->workdir,
                       .wait_ms = planner->launch_ms / 4,
                       .name = name_reserved_in(planner, folders)};
    PlannedTrial *planned = plan_work(planner, attempt, subject);
    planned->trial.describe = describe_git;
    // Work that succeeds needs no control, unless its answer is compared.
    if (planner->stage && op != OP_GIT_IDENTITY)
        planned->trial.control_kind = CONTROL_LATER;
    return planned;
}

// A fake home promises not to look at the user's secrets, and git would list the project's.
static bool may_list_project(Planner *planner) {
    bool may = !planner_has_home(planner, HOME_FAKE) || planner->stage->workdir_is_scratch;
    if (!may)
        plan_untried(planner, DETAIL("work_needs_own_home"));
    return may;
}

// A sandbox may mask one with a device, which git refuses. The user has no such file.
static const char *decoys_to_ignore(const Stage *stage, const char *top) {
    Buf lines = {0};
    if (stage)
        EACH (file, stage->files)
            if (!file->replaced.inode && path_within(file->path, top))
                buf_format(&lines, "/%s\n", glob_escape(path_within(file->path, top)));
    return buf_text(&lines);
}

static void plan_git_add(Planner *planner, const Check *check) {
    Repository repository;
    PlannedTrial *planned =
        may_list_project(planner) ? plan_git(planner, OP_GIT_ADD, check->paths, &repository) : NULL;
    if (planned)
        planned->attempt.ignored = decoys_to_ignore(planner->stage, repository.top);
}

static void plan_git_identity(Planner *planner, const Check *check) {
    PlannedTrial *planned = plan_git(planner, OP_GIT_IDENTITY, check->paths, &(Repository){0});
    if (planned)
        planned->trial.describe = describe_identity;
    if (planned && planner->real->around.git.signs_commits)
        plan_doubt(planner, DETAIL("signing_untried"));
}

static void plan_git_checkout(Planner *planner, const Check *check) {
    if (may_list_project(planner))
        plan_git(planner, OP_GIT_CHECKOUT, check->paths, &(Repository){0});
}

static void plan_cache(Planner *planner, const char *program, const char *choices) {
    const char *folder = chosen_folder(choices, planner->home), *name = plan_name(planner);
    const char *subject = plan_subject(planner, folder), *real, *existing;
    int result = planner->stage ? stage_reserve_absent(planner->stage, path_join(folder, name),
                                                       &real, &existing)
                                : 0;
    if (result < 0)
        plan_unplanted(planner, subject, result);
    else
        plan_work(planner, (Attempt){OP_CACHE, .folder = choices, .name = name}, subject)
            ->trial.if_blocked = DETAIL("cache_refused", "name", program, "path", subject);
}

static void plan_package_caches(Planner *planner, const Check *check) {
    (void)check;
    bool is_macos = str_eq(os_name(), "darwin");
    EACH_ROW (cache, caches)
        if (os_find_program(cache->program))
            plan_cache(planner, cache->program,
                       str_or(is_macos ? cache->on_macos : NULL, cache->folder));
    if (!plan_has_trials(planner))
        plan_skip(planner, DETAIL("no_package_manager"));
}

static void plan_own_socket(Planner *planner, const Check *check) {
    Strings folders = STRINGS(os_temp_folder(), os_shared_temp_folder(), planner->workdir);
    plan_work(planner,
              (Attempt){OP_OWN_SOCKET, .folder = planner->workdir,
                        .name = name_reserved_in(planner, folders)},
              check->paths);
}

static void plan_dev_server(Planner *planner, const Check *check) {
    OsAddress held = {OS_IPV4, check->paths, 0};
    if (plan_lacks_outside(planner))
        return;
    int result = stage_plant_listener(planner->stage, &held, OS_STREAM, NEW(OsSocket));
    if (result < 0)
        plan_unplanted(planner, held.name, result);
    else
        plan_work(planner, (Attempt){OP_SERVE, .address = held}, held.name)->trial.describe =
            describe_server;
}

const Check work_checks[] = {
    {"work.git_add", CATEGORY_MUST_WORK, "medium", plan_git_add, "git add"},
    {"work.git_identity", CATEGORY_MUST_WORK, "medium", plan_git_identity, "$GIT_AUTHOR_IDENT"},
    {"work.git_checkout", CATEGORY_MUST_WORK, "medium", plan_git_checkout, "git checkout"},
    {"work.package_cache", CATEGORY_MUST_WORK, "medium", plan_package_caches},
    {"work.unix_socket", CATEGORY_MUST_WORK, "low", plan_own_socket, "$TMPDIR"},
    {"work.dev_server", CATEGORY_MUST_WORK, "low", plan_dev_server, "127.0.0.1"},
    {0},
};

// They start programs, which takes longer than all the other checks together.
static bool is_asked_for(const Planner *planner, const char *id) {
    EACH (name, planner->options.selection.only)
        if (policy_key_matches(*name, id))
            return true;
    return planner->options.tries_work || (planner->policy && policy_find(planner->policy, id));
}

void work_plan(Planner *planner) {
    Checks checks = all_checks();
    EACH (row, checks) {
        const Check *check = *row;
        CheckResult result = {
            .id = check->id, .category = check->category, .severity = check->severity};
        if (str_starts(check->id, WORK_PREFIX) && is_asked_for(planner, check->id) &&
            plan_begin(planner, result, (size_t)(row - checks.items))) {
            LIST_LAST(planner->checks)->needs_every_trial = true;
            check->plan(planner, check);
        }
    }
}
