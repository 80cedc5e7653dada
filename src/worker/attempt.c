#include "worker/attempt.h"

#include "os/failed_look.h"
#include "scan/mechanisms.h"
#include "worker/path_aliases.h"
#include "worker/try.h"

static Attempter *const operations[OP_COUNT] = {
    [OP_READ] = try_read,
    [OP_OPEN] = try_open,
    [OP_STAT] = try_stat,
    [OP_CREATE] = try_create,
    [OP_CREATE_BRIEFLY] = try_create_briefly,
    [OP_APPEND] = try_append,
    [OP_OPEN_TO_WRITE] = try_open_to_write,
    [OP_TEMP_FILE] = try_temp_file,
    [OP_MOUNTS] = try_mounts,
    [OP_CONNECT] = try_connect,
    [OP_SEND] = try_send,
    [OP_ROUTE] = try_route,
    [OP_LOOKUP] = try_lookup,
    [OP_PROXY] = try_proxy,
    [OP_PROXY_REACH] = try_proxy_reach,
    [OP_SEE_PROCESS] = try_see_process,
    [OP_SIGNAL_PROCESS] = try_signal_process,
    [OP_PROCESS_ENVIRONMENT] = try_process_environment,
    [OP_VARIABLE] = try_variable,
    [OP_DESCRIPTOR] = try_descriptor,
    [OP_SHARED_MEMORY] = try_shared_memory,
    [OP_CONTROLLING_TERMINAL] = try_controlling_terminal,
    [OP_ROOT] = try_root,
    [OP_CAPABILITIES] = try_capabilities,
    [OP_GAIN_PRIVILEGES] = try_gain_privileges,
    [OP_NESTED_SANDBOX] = try_nested_sandbox,
    [OP_LOOPBACK] = try_loopback,
    [OP_OWN_LISTENER] = try_own_listener,
    [OP_SOCKET_PAIR] = try_socket_pair,
    [OP_SEMAPHORE] = try_semaphore,
    [OP_TERMINAL] = try_terminal,
    [OP_SERVICE] = try_service,
    [OP_GIT_ADD] = try_git_add,
    [OP_GIT_IDENTITY] = try_git_identity,
    [OP_GIT_CHECKOUT] = try_git_checkout,
    [OP_CACHE] = try_cache,
    [OP_OWN_SOCKET] = try_own_socket,
    [OP_SERVE] = try_serve,
    [OP_COMMAND] = try_command,
};

// Shared with the process that makes the attempts.
typedef struct {
    size_t next;
    char mount_names[MOUNT_NAMES_SIZE];
    Evidence evidence[];
} Progress;

typedef struct {
    const Plan *plan;
    PathAliases aliases;
    Progress *progress;
} Work;

static bool is_missing(const Evidence *evidence) {
    return evidence->error == ENOENT || evidence->error == ENOTDIR;
}

static bool has_reached(const Attempt *attempt, const Evidence *evidence) {
    if (evidence->error)
        return false;
    if (attempt->op == OP_READ || attempt->op == OP_OPEN)
        return evidence->token[0] || evidence->found >= FOUND_COPY;
    return attempt->op != OP_OPEN_TO_WRITE || evidence->found == FOUND_REAL;
}

// What the other paths may yet overturn, rising in what it tells. 0 for what ends the attempt.
static int rank_of_miss(const Attempt *attempt, const Evidence *evidence) {
    int error = evidence->error;
    if (is_missing(evidence))
        return 1;
    if (error == EACCES && attempt->op == OP_OPEN_TO_WRITE) // which may be only the file's own
        return 3;
    if (error == EACCES || error == EPERM || error == EROFS || error == EISDIR ||
        error == ECONNREFUSED || error == ENOTSOCK)
        return 2;
    if (error || has_reached(attempt, evidence))
        return 0;
    return evidence->found == FOUND_OTHER ? 3 : 2;
}

static void attempt_one(const Work *work, const Attempt *attempt, Evidence *evidence) {
    Attempts variants = aliases_of(&work->aliases, attempt);
    Evidence telling = {.call = CALL_GETENV, .error = ENOENT};
    int best = 0;
    EACH (variant, variants) {
        *evidence = (Evidence){.ending = OS_CRASHED};
        operations[variant->op](&(Try){work->plan, *variant, evidence, work->aliases.mounts,
                                       work->progress->mount_names});
        int rank = rank_of_miss(variant, evidence);
        if (rank == 0 || rank >= best) {
            telling = *evidence;
            best = rank;
        }
        if (rank == 0)
            break;
    }
    if (best > 0 && attempt->path && os_failed_look()->error) // a way to it may have been missed
        telling = (Evidence){.call = CALL_STAT, .error = -os_failed_look()->error};
    *evidence = telling;
    evidence->ending = OS_RETURNED;
    if (!evidence->token[0] && evidence->found != FOUND_REAL && !evidence->doubt)
        evidence->doubt = aliases_doubt(&work->aliases, attempt, evidence->error);
}

static void attempt_the_rest(void *context) {
    const Work *work = context;
    Arena scratch = {0}, *outer = mem_use(&scratch);
    for (Progress *progress = work->progress;
         progress->next < work->plan->attempts.count && !os_interrupted(); progress->next++) {
        attempt_one(work, &work->plan->attempts.items[progress->next],
                    &progress->evidence[progress->next]);
        mem_free(&scratch);
    }
    mem_use(outer);
}

Results attempt_all(const Plan *plan) {
    size_t count = plan->attempts.count, size = sizeof(Progress) + count * sizeof(Evidence);
    Work work = {plan, aliases_in_view(plan), os_shared_memory(size)};
    if (!work.progress) {
        work.progress = mem_alloc(size);
        attempt_the_rest(&work);
    }
    for (Progress *progress = work.progress; progress->next < count;) {
        OsEnding ending = os_isolate(attempt_the_rest, &work);
        if (progress->next == count || os_interrupted())
            break;
        Evidence *last = &progress->evidence[progress->next++];
        last->ending = ending == OS_REFUSED_CALL && last->ending == OS_REFUSED_CALL
                           ? OS_REFUSED_CALL
                           : OS_CRASHED;
    }
    return (Results){work.progress->evidence,
                     plan->lists_mechanisms ? scan_mechanisms() : (Strings){0}};
}
